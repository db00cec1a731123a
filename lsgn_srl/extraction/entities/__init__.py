"""What an argument refers to: names, pronouns, short forms, dates and money."""

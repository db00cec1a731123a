"""A person's corrections, from the page and from edited tables."""

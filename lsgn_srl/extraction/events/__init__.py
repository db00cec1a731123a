"""What an event means, decided once as its row is made; and the tables that hold the rows."""

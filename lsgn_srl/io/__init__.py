"""Files in and out, limits on input, and the error that a user's mistake raises."""

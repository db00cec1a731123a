"""Frames and reports, in the terminal and as pages."""

"""Blind rating studies: set-up, the raters' pages, and the results."""

"""Data sets, and the files that users bring."""

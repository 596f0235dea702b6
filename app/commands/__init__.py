"""The commands that need the database or the server: one `command` in each file."""

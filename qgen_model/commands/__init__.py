"""The library's commands. Each file holds one, named `command`."""

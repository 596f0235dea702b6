"""The Ask page: paste, highlight, and see the question with its trace."""

"""Whole documents: reading files, suggesting answers, and making, editing and exporting quizzes."""

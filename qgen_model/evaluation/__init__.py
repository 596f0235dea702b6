"""Metrics, their uncertainty, baselines and reports."""

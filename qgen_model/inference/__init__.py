"""From a passage to questions: search, the trace, and the runtimes that serve models."""

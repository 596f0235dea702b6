"""The stateless JSON API, and its reference."""

"""The Models page: each model's card and state, and getting those that need a download."""

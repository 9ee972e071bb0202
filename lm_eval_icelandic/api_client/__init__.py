"""Requests to a model behind HTTP: retries, errors, replies and secrets. Knows nothing of the harness."""

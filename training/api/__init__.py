"""The API for runs and model versions."""

"""The API for suggestions and pair scores."""

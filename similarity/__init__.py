"""From text to suggestions: the encoder, the index, model versions and their endpoints."""

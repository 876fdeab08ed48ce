"""Tokens, allowed origins and webhooks, for use beside another forum."""

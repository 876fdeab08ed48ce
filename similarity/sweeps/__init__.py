"""Searching the whole archive for old duplicates."""

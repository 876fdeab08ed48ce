"""Readers for other forums' files, and the writer that they share."""

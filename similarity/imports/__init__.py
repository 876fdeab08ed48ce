"""Imports run from the command line or an upload, until their questions can be suggested."""

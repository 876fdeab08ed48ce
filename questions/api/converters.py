from django.urls import register_converter
from django.urls.converters import StringConverter


class TextConverter(StringConverter):
    """A path segment that a database can be asked about: PostgreSQL fails on NUL."""

    regex = r"[^/\x00]+"


register_converter(TextConverter, "text")

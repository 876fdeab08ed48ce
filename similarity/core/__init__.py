"""The numerical code that serves suggestions. It imports no Django."""

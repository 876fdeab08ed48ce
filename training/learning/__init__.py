"""The numerical code that fits and judges models. It imports no Django."""

"""Does the product find the original? Run it with `python -m benchmarks.quality`."""

"""How fast are suggestions, imports, pages and commands? Run it with `python -m benchmarks.speed`."""

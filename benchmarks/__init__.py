"""Benchmarks of the product beside its alternatives."""

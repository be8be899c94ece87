"""Measurements against peers. Run from the project root, as in python -m benchmarks.speed DATA."""

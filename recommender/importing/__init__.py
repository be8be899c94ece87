"""Bring files, text and sources into the library. Start at pipeline.py."""

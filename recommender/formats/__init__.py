"""Bytes to papers and papers to bytes, one module a format."""

"""Put a ranking into words: why a paper has its score, and why one is not listed."""

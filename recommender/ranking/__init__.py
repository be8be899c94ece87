"""From papers and a request to scores that explain themselves. Start at ranker.py."""

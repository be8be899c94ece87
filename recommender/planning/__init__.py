"""From a ranking to a plan: a reading list of a given size, and a conference schedule."""

"""Keep the index in step with the database, and open collections from it for ranking."""

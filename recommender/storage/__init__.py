"""SQLite, its migrations, and the caches of derived arrays."""

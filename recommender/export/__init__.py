"""What a reader takes along: a calendar, pages to print or send, and notes for Obsidian."""

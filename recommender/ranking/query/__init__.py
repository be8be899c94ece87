"""From pasted text to what it asks for. Start at parser.py."""

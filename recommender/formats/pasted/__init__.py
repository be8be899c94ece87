"""Text that was written for people to read, and copied from a paper or a web page."""

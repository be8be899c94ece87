"""The one exception that front ends show to the reader."""


class ShortlistError(Exception):
    """A fault that the reader can act on. Its text is one sentence that names the cause."""

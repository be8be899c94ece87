"""What the reader is told when something fails."""

import logging


class ShortlistError(Exception):
    """A fault that the reader can act on. Its text is one sentence that names the cause."""


def described(error: Exception) -> str:
    """Return a sentence for the page. An error that was not foreseen is also logged."""
    if isinstance(error, ShortlistError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot use {error.filename or 'the file'}: {error.strerror.lower()}."
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    cause = f"{type(error).__name__}: {str(error)[:200]}".rstrip(": .")
    return f"That failed, because of a fault in Shortlist ({cause}). Its terminal has the details."

"""Write a result to standard output, or to a file."""

import sys
from pathlib import Path

from recommender.export import files


def put(content: str | bytes, output: Path | None = None) -> None:
    """UTF-8 with the line ends as given, whatever the system's own are."""
    data = content.encode() if isinstance(content, str) else content
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        files.write(output, data)

"""Values inside a record, whether it is nested JSON or a sheet with dots in its headers."""

from collections.abc import Mapping
from typing import Any


def at(record: Mapping[str, Any], path: str) -> Any:
    """None where the path leads nowhere. A list on the way gives a list."""
    if path in record:
        return record[path]
    key, _, rest = path.partition(".")
    inner = record.get(key)
    if isinstance(inner, list):
        return [at(element, rest) for element in inner if isinstance(element, dict)]
    return at(inner, rest) if isinstance(inner, dict) else None

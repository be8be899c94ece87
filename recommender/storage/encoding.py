"""Values as the database holds them."""

import json
from collections.abc import Iterable

from recommender.papers import Paper


def encode(paper: Paper) -> str:
    return json.dumps(paper.to_dict(), ensure_ascii=False, separators=(",", ":"))


def decode(text: str) -> Paper:
    return Paper.from_dict(json.loads(text))


def listed(values: Iterable[object]) -> str:
    """Encode values for `IN (SELECT value FROM json_each(?))`, which takes any number of them."""
    return json.dumps(list(values))

"""The JSON of a conference's site, saved by hand. Only its links name the conference."""

import re
from collections.abc import Mapping
from typing import Any

from recommender.papers.venues import CONFERENCE_SITES


def recognises(record: Mapping[str, Any]) -> bool:
    return str(record.get("virtualsite_url")).startswith("/")


def fields(record: Mapping[str, Any]) -> dict[str, Any]:
    source = re.search("|".join(CONFERENCE_SITES), str(record.get("sourceurl")))
    if not source:
        return {}
    return {"virtualsite_url": f"https://{CONFERENCE_SITES[source[0]]}{record['virtualsite_url']}"}

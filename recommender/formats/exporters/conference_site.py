"""The JSON of a conference's site, saved by hand. Only its links name the conference."""

import re
from collections.abc import Mapping
from typing import Any

from recommender.papers.venues import CONFERENCE_SITES


def recognises(record: Mapping[str, Any]) -> bool:
    return str(record.get("virtualsite_url")).startswith("/")


def fields(record: Mapping[str, Any]) -> dict[str, Any]:
    source = re.search("|".join(CONFERENCE_SITES), str(record.get("sourceurl")))
    return links(record, f"https://{CONFERENCE_SITES[source[0]]}" if source else "")


def links(record: Mapping[str, Any], site: str) -> dict[str, Any]:
    """A row's `url` may be a project page, so the paper's own addresses go before it."""
    page = record.get("virtualsite_url")
    page = site + page if isinstance(page, str) and page.startswith("/") else page
    return {"url": None, "virtualsite_url": page, "links": record.get("url")}

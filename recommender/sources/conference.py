"""The sites of ICML, NeurIPS, ICLR and CVPR, which all publish the same JSON files."""

import json
import re
from dataclasses import replace
from typing import Any

from recommender.formats.reader import collect
from recommender.formats.records import Item, Problem, Row
from recommender.papers.cleaning import clean
from recommender.papers.identity import plain_words
from recommender.papers.venues import CONFERENCE_SITES as SITES
from recommender.progress import Progress
from recommender.sources import http
from recommender.sources.http import Fetched, FetchError

_SOURCE = re.compile(rf"({'|'.join(SITES)})[-: ]?(20\d\d)", re.I)
_TALK_FIELDS = ("session", "room_name", "starttime", "endtime")

Event = dict[str, Any]


def recognises(source: str) -> bool:
    return bool(_SOURCE.fullmatch(source))


def fetch(source: str, progress: Progress) -> Fetched:
    name = next(name for name in SITES if source.lower().startswith(name.lower()))
    year = source[-4:]
    title, origin, site = f"{name} {year}", f"{name.lower()}-{year}", f"https://{SITES[name]}"
    files = f"{http.base_url('CONFERENCE', site)}/static/virtual/data/{origin}"
    try:
        listing = _json(
            f"{files}-orals-posters.json", progress, f"Downloading the papers of {title}"
        )
        if not isinstance(events := listing.get("results"), list) or not events:
            raise FetchError(f"{SITES[name]} lists no papers for {title} yet")
    except FetchError as error:
        raise error.with_advice(http.by_hand(f"{files}-orals-posters.json")) from None

    warnings = []
    if isinstance(count := listing.get("count"), int) and count > len(events):
        warnings.append(
            f"The list is incomplete: the site sent {len(events):,} of its {count:,} rows."
            " Refresh later for the rest."
        )
    is_complete = not warnings
    records = [event for event in events if isinstance(event, dict)]
    if sum(bool(event.get("abstract")) for event in records) < len(records) / 2:
        try:  # since 2026 they are in a file of their own
            abstracts = _json(f"{files}-abstracts.json", progress, "Downloading the abstracts")
        except FetchError as error:
            if error.status != 404:
                raise error.with_advice("try again later") from None
            abstracts = {}
        for event in records:
            event["abstract"] = event.get("abstract") or abstracts.get(str(event.get("id")))
        if not any(event["abstract"] for event in records):
            warnings.append(
                "The site sent no abstracts. Those fetched before are kept,"
                " and other papers are ranked by title."
            )

    progress(f"Reading the papers of {title}", None)
    result = collect(_papers(events, site, {"venue": name, "year": year}))
    result = replace(result, warnings=warnings + result.warnings)
    return Fetched(title, origin, result, is_complete=is_complete)


def _json(url: str, progress: Progress, doing: str) -> dict[str, Any]:
    body = http.get(url, progress, doing, interval=1)
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        sent = "a web page" if body.lstrip().startswith(b"<") else "something unreadable"
        raise FetchError(f"The site sent {sent} in place of its data")
    return value


def _papers(events: list[Any], site: str, common: Event) -> list[Item]:
    """One row for each poster, with its talk if it has one; other talks stand alone."""
    items: list[Item] = []
    talks: list[tuple[int, Event]] = []
    posters: dict[str, Event] = {}  # by id, by related id and by title
    for number, event in enumerate(events, 1):
        if not isinstance(event, dict):
            items.append(Problem(number, "The row is not a JSON object."))
            continue
        event = event | common
        if isinstance(page := event.get("virtualsite_url"), str) and page.startswith("/"):
            event["virtualsite_url"] = site + page
        if str(event.get("eventtype")).lower() == "oral":
            talks.append((number, event))
        else:
            items.append(Row(number, event))
            posters |= {f"talk {related}": event for related in _related(event)}
            posters |= {f"poster {event.get('id')}": event, _title(event): event}
    posters.pop("", None)
    for number, talk in talks:
        names = [*(f"poster {i}" for i in _related(talk)), f"talk {talk.get('id')}", _title(talk)]
        if poster := next((posters[name] for name in names if name in posters), None):
            poster["oral"] = {field: talk.get(field) for field in _TALK_FIELDS}
            poster["presentation"], poster["oral_url"] = "oral", talk.get("virtualsite_url")
            poster["abstract"] = poster.get("abstract") or talk.get("abstract")
        else:
            is_made_up = "-Oral-" in str(talk.get("paper_url"))
            items.append(Row(number, talk | {"paper_url": None} if is_made_up else talk))
    return items


def _related(event: Event) -> list[Any]:
    related = event.get("related_events_ids")
    return related if isinstance(related, list) else []


def _title(event: Event) -> str:
    return "".join(plain_words(clean(str(event.get("name") or "")[:1000])))

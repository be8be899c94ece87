"""The sites of ICML, NeurIPS, ICLR and CVPR, which all publish the same JSON files."""

import re
from dataclasses import replace
from typing import Any

from recommender.background import Progress
from recommender.formats.dialects import conference_fields
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem, Row
from recommender.papers.cleaning import clean
from recommender.papers.identity import plain_words
from recommender.papers.venues import CONFERENCE_SITES as SITES
from recommender.papers.venues import city_of
from recommender.sources import http
from recommender.sources.http import FetchError

_PACE = http.Pace("conference sites", seconds=1)
_FEWEST_TITLES = 0.8  # for each row. Orals repeat a title, and made it 0.93 at ICML 2026
_SOURCE = re.compile(rf"({'|'.join(SITES)})[-: ]?(20\d\d)", re.I)
_TALK_FIELDS = ("session", "room_name", "starttime", "endtime")

SiteEvent = dict[str, Any]


def recognises(source: str) -> bool:
    return bool(_SOURCE.fullmatch(source))


def fetch(source: str, progress: Progress) -> Batch:
    name, year = _name_and_year(source)
    title, origin, site = f"{name} {year}", f"{name.lower()}-{year}", f"https://{SITES[name]}"
    files = _files(name, year)
    export = f"download {site}/Downloads/{year} in a browser and add that file"
    listing_url = f"{files}-orals-posters.json"
    try:
        doing = f"Downloading the papers of {title}"
        listing = http.get_json(listing_url, progress, doing, pace=_PACE)
        if not isinstance(events := listing.get("results"), list) or not events:
            raise FetchError(f"{SITES[name]} lists no papers for {title} yet")
    except FetchError as error:
        is_cut = "only a part" in error.cause
        raise error.with_advice(export if is_cut else http.by_hand(listing_url)) from None

    records = [event for event in events if isinstance(event, dict)]
    abstracts = _abstracts(records, f"{files}-abstracts.json", progress)
    for event in records:
        event["abstract"] = event.get("abstract") or abstracts.get(str(event.get("id")))
    warnings = []
    if gap := _why_incomplete(listing, records):
        warnings.append(f"The list is incomplete: {gap}. Refresh later for the rest, or {export}.")
    titles = set(map(_title, records)) - {""}
    if not gap and len(records) > 100 and len(titles) < _FEWEST_TITLES * len(records):
        warnings.append(
            f"The list may be incomplete: its {len(records):,} rows hold only {len(titles):,}"
            f" titles. If papers are missing, {export}."
        )
    if bare := len(titles - {_title(event) for event in records if event["abstract"]}):
        lacking = "no abstracts" if bare == len(titles) else f"no abstract for {bare:,} papers"
        warnings.append(
            f"The site sent {lacking}. Those fetched before are kept,"
            " and other papers are ranked by title."
        )

    progress(f"Reading the papers of {title}", None)
    result = collect(_papers(events, site, {"venue": name, "year": year}))
    result = replace(result, warnings=warnings + result.warnings)
    return Batch(title, origin, result, fault=warnings[0] if gap else "")


def kind(source: str) -> str:
    return f"a conference on {SITES[_name_and_year(source)[0]]}"


def probe(source: str) -> http.Probe:
    listing = f"{_files(*_name_and_year(source))}-orals-posters.json"
    return http.Probe(listing, rb'"results"\s*:', pace=_PACE)


def _name_and_year(source: str) -> tuple[str, str]:
    return next(name for name in SITES if source.lower().startswith(name.lower())), source[-4:]


def _files(name: str, year: str) -> str:
    site = http.base_url("CONFERENCE", f"https://{SITES[name]}")
    return f"{site}/static/virtual/data/{name.lower()}-{year}"


def _abstracts(events: list[SiteEvent], url: str, progress: Progress) -> dict[str, Any]:
    """Fetch the abstracts, which since 2026 are in a file of their own."""
    if sum(bool(event.get("abstract")) for event in events) >= len(events) / 2:
        return {}
    try:
        return http.get_json(url, progress, "Downloading the abstracts", pace=_PACE)
    except FetchError as error:
        if error.status != 404:
            raise error.with_advice("try again later") from None
        return {}


def _why_incomplete(listing: dict[str, Any], events: list[SiteEvent]) -> str:
    """Say why a listing is incomplete. Its link to the next page refuses visitors."""
    sent = len(listing["results"])
    if isinstance(count := listing.get("count"), int) and count > sent:
        return f"the site sent {sent:,} of its {count:,} rows"
    if listing.get("next"):
        return f"the site sent only its first {sent:,} rows"
    untitled = sum(not _title(event) for event in events)
    return f"{untitled:,} of its {sent:,} rows have no title" if untitled > sent / 100 else ""


def _papers(events: list[Any], site: str, common: SiteEvent) -> list[Item]:
    """Make one row for each poster, with its talk in the same city; other talks stand alone."""
    items: list[Item] = []
    talks: list[tuple[int, SiteEvent]] = []
    posters: dict[tuple[str, str], SiteEvent] = {}  # by city, and by id, related id or title
    for number, event in enumerate(events, 1):
        if not isinstance(event, dict):
            items.append(Problem(number, "The row is not a JSON object."))
            continue
        event = event | common | conference_fields(event, site)
        if str(event.get("eventtype")).lower() == "oral":
            talks.append((number, event))
        else:
            items.append(Row(number, event))
            names = [*(f"talk {i}" for i in _related(event)), f"poster {event.get('id')}"]
            for name in filter(None, [*names, _title(event)]):
                posters[_city(event), name] = posters["", name] = event
    for number, talk in talks:
        names = [*(f"poster {i}" for i in _related(talk)), f"talk {talk.get('id')}", _title(talk)]
        near = (posters.get((city, name)) for city in (_city(talk), "") for name in names)
        if poster := next(filter(None, near), None):
            slot = {field: talk.get(field) for field in _TALK_FIELDS}
            if poster.setdefault("oral", slot) != slot:
                poster.setdefault("orals elsewhere", []).append(slot)
            poster["presentation"], poster["oral_url"] = "oral", talk.get("virtualsite_url")
            poster["abstract"] = poster.get("abstract") or talk.get("abstract")
        else:
            is_made_up = "-Oral-" in str(talk.get("paper_url"))
            items.append(Row(number, talk | {"paper_url": None} if is_made_up else talk))
    return items


def _city(event: SiteEvent) -> str:
    return city_of(str(event.get("session")))


def _related(event: SiteEvent) -> list[Any]:
    related = event.get("related_events_ids")
    return related if isinstance(related, list) else []


def _title(event: SiteEvent) -> str:
    return "".join(plain_words(clean(str(event.get("name") or "")[:1000])))

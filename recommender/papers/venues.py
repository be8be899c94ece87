"""Venues: preprint servers, conferences' sites, and the cities where conferences meet."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from recommender.papers.paper import Paper, Slot

CONFERENCE_SITES = {
    "ICML": "icml.cc",
    "NeurIPS": "neurips.cc",
    "ICLR": "iclr.cc",
    "CVPR": "cvpr.thecvf.com",
}
_CONFERENCES = {site: name for name, site in CONFERENCE_SITES.items()}
_CONFERENCE_PAGE = re.compile(r"https?://(?:www\.)?([a-z.]+)/virtual/(20\d\d)/")
_MAIN_TRACK = re.compile(  # as the sites and OpenReview write it
    rf"({'|'.join(CONFERENCE_SITES)})(?: (\d{{4}}))?(?: (?:conference|oral|spotlight|poster))*",
    re.I,
)
_PREPRINTS = re.compile(r"rxiv|preprint|\bcorr\b|ssrn|working paper", re.I)

CITY_ZONES = {
    "Atlanta": "America/New_York",
    "Mexico City": "America/Mexico_City",
    "Paris": "Europe/Paris",
    "San Diego": "America/Los_Angeles",
    "Sydney": "Australia/Sydney",
}
# A site's own offsets say nothing about the venue: ICML 2026 was in Seoul, and writes -07:00.
_VENUE_ZONES = {
    "icml 2023": "Pacific/Honolulu",
    "icml 2024": "Europe/Vienna",
    "icml 2025": "America/Vancouver",
    "icml 2026": "Asia/Seoul",
    "iclr 2024": "Europe/Vienna",
    "iclr 2025": "Asia/Singapore",
    "iclr 2026": "America/Sao_Paulo",
    "neurips 2023": "America/Chicago",
    "neurips 2024": "America/Vancouver",
    "cvpr 2024": "America/Los_Angeles",
    "cvpr 2025": "America/Chicago",
    "cvpr 2026": "America/Denver",
}
_SITE = re.compile(r"//(?:www\.)?(\w+)\.[\w.]+/virtual/(\d{4})/")
_CITY = re.compile(rf"\W*({'|'.join(CITY_ZONES)})\b")


def is_preprint_server(venue: str) -> bool:
    return bool(_PREPRINTS.search(venue))


def is_preprint(paper: Paper) -> bool:
    return is_preprint_server(paper.venue) if paper.venue else bool(paper.arxiv_id)


def with_conference(paper: Paper) -> Paper:
    """Add a conference's name and year, which its own files do not repeat in every row."""
    for link in (paper.url, *paper.links):
        if (page := _CONFERENCE_PAGE.match(link)) and page[1] in _CONFERENCES:
            return replace(
                paper,
                venue=paper.venue or _CONFERENCES[page[1]],
                year=paper.year or int(page[2]),
                entry_type=paper.entry_type or "inproceedings",
            )
    return paper


def cited_venue(paper: Paper) -> str:
    """Return the venue as a citation names it: for "ICML", the title of its proceedings."""
    found = _MAIN_TRACK.fullmatch(paper.venue)
    if not (found and (year := int(found[2] or paper.year or 0))):
        return paper.venue
    name = next(name for name in CONFERENCE_SITES if name.lower() == found[1].lower())
    number = year - 1983  # of ICML
    ending = "th" if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    ieee = "IEEE/CVF" if year >= 2018 else "IEEE"
    titles = {
        "ICML": f"Proceedings of the {number}{ending} International Conference on Machine Learning",
        "NeurIPS": f"Advances in Neural Information Processing Systems {year - 1987}",
        "ICLR": "International Conference on Learning Representations",
        "CVPR": f"Proceedings of the {ieee} Conference on Computer Vision and Pattern Recognition",
    }
    return f"{titles[name]} ({name})" if year > 1987 else paper.venue


def with_short_venue(paper: Paper) -> Paper:
    """Undo `cited_venue`, so that an export reads back as it was."""
    name = paper.venue.rpartition("(")[2].removesuffix(")")
    if name in CONFERENCE_SITES and cited_venue(short := replace(paper, venue=name)) == paper.venue:
        return short
    return paper


def city_of(session: str) -> str:
    found = _CITY.match(session)
    return found[1] if found else ""


def venue_of(paper: Paper) -> str:
    """Make a key of a paper's venue and year, such as "icml 2026", as far as they are known."""
    if site := _SITE.search(" ".join([paper.url, *paper.links])):
        return " ".join(site.groups())
    return f"{paper.venue} {paper.year}".lower() if paper.venue or paper.year else ""


def zone_of(paper: Paper, slot: Slot) -> str:
    """Return the time zone in which it is presented, or nothing if that is not known."""
    return CITY_ZONES.get(city_of(slot.session)) or _VENUE_ZONES.get(venue_of(paper), "")


def in_other_cities(slot: Slot | None, slots: Iterable[Slot]) -> tuple[Slot, ...]:
    """Return the first of the slots in each city but that of `slot`."""
    by_city: dict[str, Slot] = {}
    for other in slots:
        by_city.setdefault(city_of(other.session), other)
    own = city_of(slot.session) if slot else ""
    return tuple(by_city[city] for city in sorted(by_city) if city not in ("", own))


def in_city(paper: Paper, city: str) -> Paper:
    """Return the paper as a city presents it. A session that names no city may be in any."""

    def there(slots: list[Slot]) -> Slot | None:
        found = (s for wanted in (city, "") for s in slots if city_of(s.session) == wanted)
        return next(found, None)

    return replace(
        paper,
        poster=there(paper.posters),
        oral=there(paper.orals),
        posters_elsewhere=(),
        orals_elsewhere=(),
    )


def at_venue(paper: Paper, chosen_zone: str = "") -> Paper:
    """Put a paper's session times in the venue's zone.

    A session's city outweighs the chosen one.
    """

    def local(slot: Slot) -> Slot:
        zone = CITY_ZONES.get(city_of(slot.session)) or chosen_zone or zone_of(paper, slot)
        if not zone:
            return slot
        start, end = (t and in_zone(t, ZoneInfo(zone)).isoformat() for t in (slot.start, slot.end))
        return replace(slot, start=start, end=end)

    return replace(
        paper,
        poster=paper.poster and local(paper.poster),
        oral=paper.oral and local(paper.oral),
        posters_elsewhere=tuple(map(local, paper.posters_elsewhere)),
        orals_elsewhere=tuple(map(local, paper.orals_elsewhere)),
    )


def in_zone(text: str, zone: ZoneInfo) -> datetime:
    """Read a time in a zone. One without an offset is taken to be local already."""
    moment = datetime.fromisoformat(text)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

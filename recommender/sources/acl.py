"""The ACL Anthology, from the data files in its repository, since only those have abstracts."""

import re

from recommender.background import Progress
from recommender.formats import xml_feeds
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Unreadable
from recommender.sources import http
from recommender.sources.http import FetchError

VENUES = ["ACL", "EMNLP", "NAACL", "EACL", "AACL", "COLING", "CoNLL", "LREC", "TACL", "Findings"]
_WITH_FINDINGS = {"acl", "emnlp", "naacl", "eacl", "aacl"}
# A joint event's papers are filed under one venue, which the other's file does not name.
_PARTNERS = {"aacl": "ijcnlp", "coling": "lrec", "lrec": "coling"}
_SOURCE = re.compile(rf"(?:acl:([a-z\d]+)|({'|'.join(VENUES)}))[-: ]?(20\d\d)", re.I)
_DATA = "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"


def recognises(source: str) -> bool:
    return bool(_SOURCE.fullmatch(source))


def fetch(source: str, progress: Progress) -> Batch:
    """Fetch a conference with its Findings ("emnlp-2025"), or any other venue ("acl:wmt-2025")."""
    venue, year = _venue_and_year(source)
    known = next((name for name in VENUES if name.lower() == venue), "")
    title = f"{known or venue.upper()} {year}"
    try:
        items = _papers(year, host := venue, progress)
        if not items and venue in _PARTNERS:
            items = _papers(year, host := _PARTNERS[venue], progress)
    except FetchError as error:
        if error.status == 404:
            missing = FetchError(f"The ACL Anthology has no {title}")
            raise missing.with_advice("it may not be published yet, or predate 2020") from None
        raise error.with_advice(http.by_hand(_url(year, venue))) from None
    if not items:
        raise FetchError(f"The ACL Anthology lists no papers for {title} yet").with_advice(
            "try again later"
        )
    if venue in _WITH_FINDINGS:
        try:
            items += _papers(year, "findings", progress, volume=host)
        except FetchError as error:
            if error.status != 404:
                raise error.with_advice("try again later") from None
    return Batch(title, f"{'' if known else 'acl:'}{venue}-{year}", collect(items))


def kind(source: str) -> str:
    return "a venue of the ACL Anthology"


def probe(source: str) -> http.Probe:
    venue, year = _venue_and_year(source)
    return http.Probe(_url(year, venue), rb"<collection")


def _venue_and_year(source: str) -> tuple[str, str]:
    found = _SOURCE.fullmatch(source.lower())
    assert found
    return found[1] or found[2], found[3]


def _papers(year: str, venue: str, progress: Progress, volume: str = "") -> list[Item]:
    body = http.get(_url(year, venue), progress, f"Downloading {venue.upper()} {year}")
    if b"<collection" not in body[:5000]:
        raise FetchError("The ACL Anthology sent a web page in place of its data")
    try:
        return list(xml_feeds.read_acl(body.decode(errors="replace"), volume))
    except Unreadable as error:
        raise FetchError(str(error).rstrip(".")) from None


def _url(year: str, venue: str) -> str:
    return f"{http.base_url('ACL', _DATA)}/{year}.{venue}.xml"

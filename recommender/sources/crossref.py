"""A journal by its ISSN, through Crossref, by the day on which each article was registered."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.dialects import value_at
from recommender.formats.reader import Batch
from recommender.formats.records import Item, Problem, Row
from recommender.papers.cleaning import clean
from recommender.sources import feeds, http
from recommender.sources.feeds import Days, Harvest
from recommender.sources.http import FetchError

PAGE = 1000
_PACE = http.Pace("Crossref", seconds=1)
_NUMBER = r"(\d{4})\s?[-‐‑–]?\s?(\d{3}[\dX])"
_LABELLED = re.compile(
    rf"issn:\s*\d.*|(?:\w+ )?[ep]?-?issn(?: \(\w+\))?:?\s*{_NUMBER}(?: \(\w+\))?", re.I
)
_KEPT = ("DOI", "abstract", "author", "issued", "volume", "issue", "page", "publisher")

Work = dict[str, Any]


def recognises(source: str) -> bool:
    """Recognise an ISSN by its label or, without one, by its check digit."""
    is_bare = re.fullmatch(_NUMBER, source, re.I) and _is_valid(_issn(source))
    return bool(is_bare or _LABELLED.fullmatch(source))


def kind(source: str) -> str:
    return "a journal by its ISSN"


def fetch(source: str, progress: Progress, days: Days) -> Batch:
    issn = _issn(source)
    harvest = Harvest.of(days, usual=90, overlap=3)  # many journals are quarterly
    with harvest.until_a_fault():
        harvest.add(_works(issn, harvest.since, harvest.until, progress))
    advice = "try again later"
    if harvest.fault and harvest.fault.status == 404:
        harvest.fault = FetchError(f"Crossref has no journal with the ISSN {issn}")
        advice = "try its other ISSN, or its feed" if _is_valid(issn) else "a digit is wrong"
    venues = (item.fields["venue"] for item in harvest.items if isinstance(item, Row))
    name = next(filter(None, map(clean, venues)), f"ISSN {issn}")
    nothing = f"Crossref has no articles of it for {feeds.spelled(harvest.since, harvest.until)}."
    return harvest.fetched(name, f"issn:{issn}", nothing, advice)


def probe(source: str) -> http.Probe:
    return http.Probe(_url(_issn(source)), rb'"message"\s*:\s*{', {"rows": 1}, _PACE)


def _issn(source: str) -> str:
    if not (found := re.fullmatch(rf"\D*{_NUMBER}\D*", source.upper())):
        given = source.partition(":")[2].strip()
        raise ShortlistError(f"“{given[:40]}” is no ISSN, which has eight digits, as 0028-0836.")
    return "-".join(found.groups())


def _is_valid(issn: str) -> bool:
    digits = ["0123456789X".find(sign) for sign in issn.replace("-", "")]
    return sum(digit * (8 - place) for place, digit in enumerate(digits)) % 11 == 0


def _url(issn: str) -> str:
    return f"{http.base_url('CROSSREF', 'https://api.crossref.org')}/journals/{issn}/works"


def _works(issn: str, since: date, until: date, progress: Progress) -> Iterator[Item]:
    wanted = f"type:journal-article,from-created-date:{since}"
    wanted += f",until-created-date:{until}" if until < feeds.today() else ""
    # The cursor may stay the same from page to page, so only the works show any progress.
    cursor, dois, total = "*", set[str](), 0
    while cursor:
        query = {"filter": wanted, "rows": str(PAGE), "cursor": cursor}
        doing = f"Asking Crossref: {len(dois):,} papers so far"
        reply = http.get_json(_url(issn), progress, doing, query, _PACE).get("message")
        if not isinstance(reply, dict) or not isinstance(reply.get("items"), list):
            raise FetchError("Crossref reported an error in place of its list")
        stated = reply.get("total-results")
        total = max(total, stated if isinstance(stated, int) else 0)
        page = {str(w.get("DOI")): w for w in reply["items"] if isinstance(w, dict)}
        if page and dois.issuperset(page):
            raise FetchError("Crossref keeps sending the same page")
        yield from (_row(line, work) for line, work in enumerate(page.values(), len(dois) + 1))
        dois.update(page)
        cursor = str(reply.get("next-cursor") or "") if page else ""
    if len(dois) < total:
        yield Problem(1, f"Crossref gave {len(dois):,} of its {total:,} articles.")


def _row(line: int, work: Work) -> Row:
    fields = {key: work.get(key) for key in _KEPT} | {
        "id": str(work.get("DOI")),
        "title": _first(work, "title"),
        "subtitle": _first(work, "subtitle"),
        "venue": _first(work, "container-title"),
        "url": f"https://doi.org/{work.get('DOI')}",
        "article number": work.get("article-number"),
        "entry type": "article",
        "retracted": "retraction" in (value_at(work, "updated-by.type") or ()),
    }
    return Row(line, fields)


def _first(work: Work, key: str) -> str:
    listed = work.get(key) or [""]
    return str(listed[0] if isinstance(listed, list) else listed).strip()

"""OpenAlex: papers by their DOIs or titles, and a person's by their ORCID."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from recommender import settings
from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import dialects
from recommender.formats.dialects import value_at
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem, Row
from recommender.papers import Paper
from recommender.papers.identity import find_doi
from recommender.papers.labels import counted
from recommender.sources import http
from recommender.sources.http import FetchError

PAGE = 100
_LONGEST_FILTER = 3500  # bytes, of an address of at most 4,094
_PACE = http.Pace("OpenAlex", seconds=0.05)
_ALL = {"corpus": "all"}  # or its lists leave out 190 million works
_DOI = re.compile(r"(?:doi:|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?10\.\d{4,9}/\S+", re.I)
_ORCID = re.compile(r"orcid:.*|(?:https?://)?(?:(?:www\.)?orcid\.org/)?(?:\d{4}-){3}\w{4}/?", re.I)

Work = dict[str, Any]


def recognises(source: str) -> bool:
    return bool(dois_in(source) or _ORCID.fullmatch(source))


def dois_in(text: str) -> list[str]:
    """Return the DOIs, if the text is nothing but DOIs and links to them."""
    words = re.sub(r"(?i)doi:\s+", "doi:", text).split()
    dois = [find_doi(word) if _DOI.fullmatch(word) else "" for word in words]
    return list(dict.fromkeys(dois)) if all(dois) else []


def fetch(source: str, progress: Progress) -> Batch:
    try:
        if dois := dois_in(source):
            return Batch("Papers by DOI", "", collect(_with_missing(dois, progress)))
        return _by_orcid(_checked_orcid(source), progress)
    except FetchError as error:
        raise error.with_advice(advice(error)) from None


def kind(source: str) -> str:
    dois = dois_in(source)
    return counted(len(dois), "DOI") if dois else "a person's papers by their ORCID"


def probe(source: str) -> http.Probe:
    query = {"filter": f"authorships.author.orcid:{_checked_orcid(source)}", "per_page": "1"}
    return http.Probe(
        _url("works"), rb'"results"\s*:', query | _ALL, _PACE, settings.openalex_key()
    )


def advice(error: FetchError) -> str:
    if error.status == 429:
        return "it is renewed at midnight UTC"
    return "change or remove that key" if error.status in (401, 403) else "try again later"


def by_dois(dois: Sequence[str], progress: Progress) -> Iterator[Paper]:
    """Fetch those papers that OpenAlex has."""
    for batch in _works_of(dois, progress):
        yield from _papers(batch)


def by_title(title: str, progress: Progress, doing: str) -> list[Paper]:
    """Fetch papers with these words in their titles. In a filter, punctuation would be syntax."""
    # Its search keeps "Alzheimer's" and "3.5" whole, and folds no accents.
    words = re.findall(r"\w+(?:['’.]\w+)*", title.lower())
    plain = [word for word in words if word.isascii() and word.isalnum()]
    words = plain or [word for word in words if word.isalnum()]
    query = {"filter": f"title.search:{' '.join(words[:40])}", "per_page": "25"}
    return _papers(_results(_get("works", progress, doing, query | _ALL))) if words else []


def _with_missing(dois: list[str], progress: Progress) -> list[Item]:
    batches = _works_of(dois, progress)
    found = {find_doi(str(work.get("doi"))): work for batch in batches for work in batch}
    return [
        _row(line, found[doi]) if doi in found else Problem(line, f"OpenAlex has no DOI {doi}.")
        for line, doi in enumerate(dois, 1)
    ]


def _works_of(dois: Sequence[str], progress: Progress) -> Iterator[list[Work]]:
    """Fetch many at once while the day's budget lasts, and then one by one, which is free."""
    has_budget = True
    for done, batch in _batches(dois):
        doing = f"Asking OpenAlex: {done:,} of {len(dois):,} DOIs"
        if has_budget and len(batch) > 1:
            query = {"filter": f"doi:{'|'.join(batch)}", "per_page": str(PAGE)}
            try:
                yield _results(_get("works", progress, doing, query | _ALL))
                continue
            except FetchError as error:
                if error.status != 429:
                    raise
                has_budget = False
        yield from (_one(doi, progress, doing) for doi in batch)


def _batches(dois: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield batches, each with the count before it.

    A DOI with a sign that filters use goes alone.
    """
    batch: list[str] = []
    for done, doi in enumerate(dois):
        joined = "|".join([*batch, doi])
        is_full = len(batch) == PAGE or len(quote(joined, safe="")) > _LONGEST_FILTER
        if batch and (is_full or re.search("[,|+]", batch[-1] + doi)):
            yield done - len(batch), batch
            batch = []
        batch.append(doi)
    if batch:
        yield len(dois) - len(batch), batch


def _one(doi: str, progress: Progress, doing: str) -> list[Work]:
    try:
        work = _get(f"works/doi:{quote(doi)}", progress, doing)
    except FetchError as error:
        if error.status != 404:
            raise
        return []
    return [work | {"doi": doi}]  # a work that was merged into another has that one's


def _checked_orcid(source: str) -> str:
    found = re.search(r"(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])/?$", source.upper())
    digits, total = "".join(found.groups()) if found else "", 0
    for digit in digits[:-1]:  # ISO 7064 MOD 11-2
        total = (total + int(digit)) * 2
    if not found or digits[-1] != "0123456789X"[(12 - total) % 11]:
        given = re.sub("(?i)^orcid:", "", source)
        raise ShortlistError(f"“{given[:60]}” is no ORCID; check its sixteen digits.")
    return "-".join(found.groups())


def _by_orcid(orcid: str, progress: Progress) -> Batch:
    found: list[Work] = []
    cursors = ["*"]
    while cursors[-1] and cursors[-1] not in cursors[:-1]:
        query = {"filter": f"authorships.author.orcid:{orcid}", "per_page": str(PAGE)}
        doing = f"Asking OpenAlex: {len(found):,} papers so far"
        reply = _get("works", progress, doing, query | _ALL | {"cursor": cursors[-1]})
        found += (page := _results(reply))
        cursors.append(value_at(reply, "meta.next_cursor") if page else "")
    if not found:
        raise ShortlistError(f"OpenAlex has no papers under the ORCID {orcid}.")
    authors = (author for work in found for author in value_at(work, "authorships.author") or ())
    names = Counter(a.get("display_name") for a in authors if a and orcid in str(a.get("orcid")))
    name = next((name for name, _ in names.most_common() if name), orcid)
    rows = (_row(line, work) for line, work in enumerate(found, 1))
    return Batch(f"Papers by {name}", f"orcid:{orcid}", collect(rows))


def _papers(found: list[Work]) -> list[Paper]:
    return list(collect(_row(1, work) for work in found).records)


def _row(line: int, work: Work) -> Row:
    return Row(line, work | dialects.openalex_fields(work))


def _results(reply: dict[str, Any]) -> list[Work]:
    if not isinstance(results := reply.get("results"), list):
        raise FetchError("OpenAlex sent no list of papers")
    return [work for work in results if isinstance(work, dict)]


def _url(path: str) -> str:
    return f"{http.base_url('OPENALEX', 'https://api.openalex.org')}/{path}"


def _get(path: str, progress: Progress, doing: str, query: http.Parameters | None = None) -> Work:
    """Ask OpenAlex. Its own words for an error are never passed on, as they may repeat the key."""
    url = _url(path)
    key = settings.openalex_key()
    try:
        reply = http.get_json(url, progress, doing, query, _PACE, key)
    except FetchError as error:
        if error.status == 429:
            more = "" if key else " (a free key gives ten times as much)"
            raise FetchError(f"OpenAlex's budget for today is spent{more}", 429) from None
        if key and error.status in (401, 403):
            raise FetchError("OpenAlex refused your key", error.status) from None
        raise FetchError(error.cause, 404 if error.status == 404 else 0) from None
    if reply.get("error"):
        raise FetchError("OpenAlex reported an error")
    return reply

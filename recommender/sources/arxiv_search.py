"""arXiv's search API: papers by id, and those submitted on days long past."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from recommender.background import Progress
from recommender.formats import xml_feeds
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem, Row, Unreadable
from recommender.papers.identity import find_arxiv_id
from recommender.sources import arxiv_categories, http
from recommender.sources.http import FetchError

PACE = http.Pace("arXiv", seconds=3)  # as its terms of use ask, of all its services together
PAGE = 500
_MAX_RESULTS = 10_000  # the server's cap for one query
_IDS_A_REQUEST = 100


def recognises(source: str) -> bool:
    return bool(ids_in(source))


def ids_in(text: str) -> list[str]:
    """Return the ids, if the text is nothing but ids and links to arXiv."""
    words = re.findall(r"[^\s,;]+", re.sub(r"(?i)arxiv:\s+", "arxiv:", text[:100_000]))
    ids = [find_arxiv_id(word, bare=True) for word in words]
    return list(dict.fromkeys(ids)) if all(ids) else []


def fetch(source: str, progress: Progress) -> Batch:
    ids, items = ids_in(source), list[Item]()
    for first in range(0, len(ids), _IDS_A_REQUEST):
        batch = ",".join(ids[first : first + _IDS_A_REQUEST])
        try:
            items += _all_pages({"id_list": batch}, _at(progress, first / len(ids)), "Asking arXiv")
        except FetchError as error:
            raise error.with_advice(http.by_hand(f"{_url()}?id_list={batch}")) from None
    found = {find_arxiv_id(item.fields["id"]) for item in items if isinstance(item, Row)}
    items += [
        Problem(n, f"arXiv has no paper {i}.") for n, i in enumerate(ids, 1) if i not in found
    ]
    return Batch("arXiv papers", "", collect(items))


def submitted(
    categories: list[str], since: date, until: date, progress: Progress
) -> Iterator[list[Item]]:
    """Fetch the submitted papers day by day, since one query gives only so many."""
    days = [since + timedelta(days=n) for n in range((until - since).days + 1)]
    wanted = " OR ".join(f"cat:{arxiv_categories.pattern(category)}" for category in categories)
    for done, day in enumerate(days):
        search = f"({wanted}) AND submittedDate:[{day:%Y%m%d}0000 TO {day:%Y%m%d}2359]"
        query = {"search_query": search, "sortBy": "submittedDate", "sortOrder": "ascending"}
        yield _all_pages(query, _at(progress, done / len(days)), f"Fetching {day}")


def _all_pages(query: dict[str, str], progress: Progress, doing: str) -> list[Item]:
    items: list[Item] = []
    total, empty_pages = 0, 0
    while True:
        stated, page = _page(query | {"start": str(len(items))}, progress, doing)
        total = max(total, stated)  # a spurious empty page may also claim a total of 0
        items += page
        if total > _MAX_RESULTS:
            raise FetchError(f"arXiv returns at most {_MAX_RESULTS:,} papers for one day")
        if len(items) >= total:
            return items
        empty_pages = 0 if page else empty_pages + 1
        if empty_pages == http.ATTEMPTS:
            raise FetchError(f"arXiv kept sending empty pages after {len(items)} of {total} papers")


def _page(query: dict[str, str], progress: Progress, doing: str) -> tuple[int, list[Item]]:
    try:
        body = http.get(_url(), progress, doing, query | {"max_results": str(PAGE)}, PACE)
    except FetchError as error:
        if b"/api/errors" not in error.body:
            raise
        body = error.body
    text = body.decode(errors="replace")
    try:
        items = list(xml_feeds.read_atom(text))
    except Unreadable:
        raise FetchError("arXiv sent a web page in place of its feed") from None
    for item in items:
        if isinstance(item, Problem):
            raise FetchError(item.message.rstrip("."), status=400 if "/api/errors" in text else 0)
    total = re.search(r"totalResults[^>]*>\s*(\d{1,9})", text)
    return int(total[1]) if total else len(items), items


def _url() -> str:
    return f"{http.base_url('ARXIV', 'https://export.arxiv.org')}/api/query"


def _at(progress: Progress, done: float) -> Progress:
    return lambda doing, _: progress(doing, done)

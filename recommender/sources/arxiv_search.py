"""arXiv's two services: papers by id, those submitted on a day, and a page of OAI-PMH."""

import re
from contextlib import suppress
from datetime import date, timedelta

from recommender.background import Progress, held_at
from recommender.formats import xml_feeds
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem, Row, Unreadable
from recommender.papers.identity import find_arxiv_id
from recommender.papers.labels import counted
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
        some = ids[first : first + _IDS_A_REQUEST]
        items += _by_ids(some, held_at(progress, first / len(ids)))
    found = {find_arxiv_id(item.fields["id"]) for item in items if isinstance(item, Row)}
    items += [
        Problem(n, f"arXiv has no paper {i}.") for n, i in enumerate(ids, 1) if i not in found
    ]
    return Batch("arXiv papers", "", collect(items))


def kind(source: str) -> str:
    return counted(len(ids_in(source)), "arXiv paper")


def submitted(categories: list[str], day: date, progress: Progress) -> list[Item]:
    """Fetch the papers of one day, and of the next day's first moment: 2359 would lose a minute."""
    wanted = " OR ".join(f"cat:{arxiv_categories.pattern(category)}" for category in categories)
    bounds = f"{day:%Y%m%d}0000 TO {day + timedelta(days=1):%Y%m%d}0000"
    query = {"search_query": f"({wanted}) AND submittedDate:[{bounds}]"}
    order = {"sortBy": "submittedDate", "sortOrder": "ascending"}
    return _all_pages(query | order, progress, f"Fetching {day}")


def oai_url() -> str:
    return f"{http.base_url('ARXIV', 'https://oaipmh.arxiv.org')}/oai"


def oai_page(query: dict[str, str], progress: Progress, doing: str) -> xml_feeds.OaiPage:
    body = http.get(oai_url(), progress, doing, query, PACE)
    try:
        return xml_feeds.oai_page(body.decode(errors="replace"))
    except Unreadable as error:
        raise FetchError(str(error).rstrip(".")) from None


def _by_ids(ids: list[str], progress: Progress) -> list[Item]:
    """Ask the search for all at once. It often fails, and then OAI-PMH gives them one by one."""
    try:
        return _all_pages({"id_list": ",".join(ids)}, progress, "Asking arXiv")
    except FetchError as error:
        with suppress(FetchError):
            return [item for name in ids for item in _record(name, progress)]
        raise error.with_advice(http.by_hand(f"{_url()}?id_list={','.join(ids)}")) from None


def _record(name: str, progress: Progress) -> list[Item]:
    query = {"verb": "GetRecord", "metadataPrefix": "arXivRaw"}
    doing = f"Asking arXiv for {name}"
    return oai_page(query | {"identifier": f"oai:arXiv.org:{name}"}, progress, doing).items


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

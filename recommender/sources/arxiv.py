"""The arXiv API: categories over a range of days, and papers by id."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from recommender.errors import ShortlistError
from recommender.formats import atom
from recommender.formats.reader import ReadResult, collect
from recommender.formats.records import Item, Problem, Row, Unreadable
from recommender.papers.identity import find_arxiv_id
from recommender.progress import Progress
from recommender.sources import arxiv_categories, http
from recommender.sources.http import Fetched, FetchError

INTERVAL = 3.0  # seconds between requests, as arXiv's terms of use ask
PAGE = 500
# A paper is listed only once announced, which over a weekend is four days after its submission.
ANNOUNCEMENT_LAG = timedelta(days=5)
_QUIET_DAYS = "arXiv announces no papers at weekends or on its holidays."
LONGEST_RANGE = timedelta(days=365)
_MAX_RESULTS = 10_000  # the server's cap for one query
_IDS_A_REQUEST = 100
_CATEGORY = re.compile(r"[a-z]+(?:-[a-z]+)?(?:\.(?:[a-z-]{2,}|\*))?", re.I)


def recognises(source: str) -> bool:
    return source.lower().startswith("arxiv:") or bool(ids_in(source))


def is_dated(origin: str) -> bool:
    return origin.startswith("arxiv:") and not ids_in(origin)


def today() -> date:
    return datetime.now(UTC).date()


def fetch(source: str, progress: Progress, since: date | None, until: date | None) -> Fetched:
    if ids := ids_in(source):
        return _fetch_ids(ids, progress)
    categories = _categories(source)
    if not categories:
        raise ShortlistError("Name at least one arXiv category, as in arxiv:cs.LG,stat.ML.")
    if not any(map(arxiv_categories.exists, categories)):
        raise ShortlistError(arxiv_categories.unknown_among(categories))
    until = min(until or today(), today())
    since = since or until - timedelta(days=6)
    if since > until:
        raise ShortlistError(f"The first day, {since}, lies after the last, {until}.")
    if until - since > LONGEST_RANGE:
        raise ShortlistError("That is more than the limit of one year at a time.")
    return _fetch_days(sorted(set(categories)), since, until, progress)


def ids_in(text: str) -> list[str]:
    """The ids, if the text is nothing but ids and links to arXiv."""
    words = re.findall(r"[^\s,;]+", re.sub(r"(?i)arxiv:\s+", "arxiv:", text[:100_000]))
    ids = [find_arxiv_id(word, bare=True) for word in words]
    return list(dict.fromkeys(ids)) if all(ids) else []


def why_quiet(origin: str) -> str:
    return arxiv_categories.unknown_among(_categories(origin)) or _QUIET_DAYS


def _categories(source: str) -> list[str]:
    return [_spelled(name) for name in re.findall(r"[^\s,+]+", source[len("arxiv:") :])]


def _spelled(category: str) -> str:
    if not _CATEGORY.fullmatch(category):
        raise ShortlistError(f"“{category[:40]}” is no arXiv id, nor a category such as cs.LG.")
    archive, dot, subject = category.lower().partition(".")
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


def _fetch_days(categories: list[str], since: date, until: date, progress: Progress) -> Fetched:
    days = [since + timedelta(days=n) for n in range((until - since).days + 1)]
    wanted = " OR ".join(f"cat:{arxiv_categories.pattern(category)}" for category in categories)
    items: list[Item] = []
    missed: list[date] = []
    faults: list[FetchError] = []
    for done, day in enumerate(days):
        search = f"({wanted}) AND submittedDate:[{day:%Y%m%d}0000 TO {day:%Y%m%d}2359]"
        query = {"search_query": search, "sortBy": "submittedDate", "sortOrder": "ascending"}
        try:
            items += _all_pages(query, _at(progress, done / len(days)), f"Fetching {day}")
        except FetchError as error:
            faults.append(error)
            missed.append(day)
            # Two days in a row mean that arXiv is down or throttling; more requests will not help.
            if error.status in (400, 429) or day - timedelta(days=1) in missed:
                missed += days[done + 1 :]
                break
    if missed and not items:
        feed = f"https://rss.arxiv.org/atom/{'+'.join(categories)}"
        raise faults[0].with_advice(f"for {_spans(missed)}, {http.by_hand(feed)}")

    result = collect(items) if items else ReadResult()
    warnings = [
        f"Not fetched: {_spans(missed)}. {f} The next refresh tries again." for f in faults[:1]
    ]
    if not items:
        nothing = f"arXiv lists nothing in {', '.join(categories)} for {_spans(days)}."
        is_recent = today() - since < ANNOUNCEMENT_LAG
        warnings.append(f"{nothing} {_QUIET_DAYS}" if is_recent else nothing)
    if unknown := arxiv_categories.unknown_among(categories):
        warnings.append(unknown)
    return Fetched(
        name=f"arXiv {', '.join(categories)}",
        origin=f"arxiv:{','.join(categories)}",
        result=replace(result, warnings=warnings + result.warnings),
        complete_until=(missed[0] - timedelta(days=1) if missed else until).isoformat(),
        is_complete=not missed,
    )


def _fetch_ids(ids: list[str], progress: Progress) -> Fetched:
    items: list[Item] = []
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
    return Fetched("arXiv papers", "", collect(items))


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
        body = http.get(_url(), progress, doing, query | {"max_results": str(PAGE)}, INTERVAL)
    except FetchError as error:
        if b"/api/errors" not in error.body:
            raise
        body = error.body
    text = body.decode(errors="replace")
    try:
        items = list(atom.read(text))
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


def _spans(days: list[date]) -> str:
    step = timedelta(days=1)
    firsts = [day for day in days if day - step not in days]
    lasts = [day for day in days if day + step not in days]
    return ", ".join(
        f"{a}" if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)
    )

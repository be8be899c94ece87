"""arXiv's categories through OAI-PMH, which lists a paper on the day that it is announced."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import xml_feeds
from recommender.formats.reader import Batch
from recommender.formats.records import Row
from recommender.sources import arxiv_categories, arxiv_search, feeds, http
from recommender.sources.feeds import Days, Harvest
from recommender.sources.http import FetchError

_QUIET_DAYS = "arXiv announces no papers at weekends or on its holidays."
_USUAL_DAYS = 7
_LAG = timedelta(days=5)  # from submission to announcement, over a weekend
_MONTH = timedelta(days=31)
# OAI-PMH selects by a record's last change, so it has to be read from the first day up to today.
_LONG_AGO = timedelta(days=90)
_CATEGORY = re.compile(r"[a-z]+(?:-[a-z]+)?(?:\.(?:[a-z-]{2,}|\*))?", re.I)


def recognises(source: str) -> bool:
    return source.lower().startswith("arxiv:") and not arxiv_search.ids_in(source)


def fetch(source: str, progress: Progress, days: Days) -> Batch:
    named = sorted(set(_categories(source)))
    if not named:
        raise ShortlistError("Name at least one arXiv category, as in arxiv:cs.LG,stat.ML.")
    unknown = arxiv_categories.unknown_among(named)
    if not (categories := list(filter(arxiv_categories.exists, named))):
        raise ShortlistError(unknown)

    since, until = days.span(usual=_USUAL_DAYS, overlap=1)
    routes = [_by_announcement, _by_submission]
    for route in routes[::-1] if feeds.today() - until > _LONG_AGO else routes:
        harvest = route(categories, days, progress)
        if not (harvest.fault and harvest.fault.status == 404):  # a mirror may offer only one
            break
    harvest.warnings += [unknown] if unknown else []
    nothing = f"arXiv lists nothing in {', '.join(categories)} for {feeds.spelled(since, until)}."
    return harvest.fetched(
        f"arXiv {', '.join(named)}",
        f"arxiv:{','.join(named)}",
        if_empty=f"{nothing} {_QUIET_DAYS}" if feeds.today() - since < _LAG else nothing,
        advice=http.by_hand(f"https://rss.arxiv.org/atom/{'+'.join(categories)}"),
    )


def kind(source: str) -> str:
    return "arXiv categories"


def probe(source: str) -> http.Probe:
    query = _listing(max(_categories(source), key=arxiv_categories.exists), feeds.today())
    expected = rb"<ListRecords|noRecordsMatch"
    return http.Probe(arxiv_search.oai_url(), expected, query, arxiv_search.PACE)


def why_quiet(origin: str) -> str:
    return arxiv_categories.unknown_among(_categories(origin)) or _QUIET_DAYS


def _categories(source: str) -> list[str]:
    return [_spelled(name) for name in re.findall(r"[^\s,+]+", source[len("arxiv:") :])]


def _spelled(category: str) -> str:
    if not _CATEGORY.fullmatch(category):
        raise ShortlistError(f"“{category[:40]}” is no arXiv id, nor a category such as cs.LG.")
    archive, dot, subject = category.lower().partition(".")
    return archive + dot + (subject.upper() if len(subject) == 2 else subject)


def _by_submission(categories: list[str], days: Days, progress: Progress) -> Harvest:
    harvest = Harvest.of(days, usual=_USUAL_DAYS, overlap=_LAG.days)
    with harvest.until_a_fault():
        for day, _ in harvest.ranges(1):  # one query gives only so many
            harvest.add(arxiv_search.submitted(categories, day, progress))
    return harvest


def _by_announcement(categories: list[str], days: Days, progress: Progress) -> Harvest:
    harvest, seen = Harvest.of(days, usual=_USUAL_DAYS, overlap=1), set[str]()
    pages = (page for name in categories for page in _pages(name, harvest.since, progress))
    with harvest.until_a_fault():
        for page in pages:
            # arXiv may answer from its cache, or be on an earlier day than this computer.
            harvest.until = min(harvest.until, page.answered_on or harvest.until)
            for item in page.items:
                if not isinstance(item, Row):
                    harvest.items.append(item)
                elif item.fields["id"] not in seen:
                    seen.add(item.fields["id"])  # a cross-listed paper is in several sets
                    is_new = _is_new(item, harvest.since, days.until)
                    (harvest.items if is_new else harvest.revisions).append(item)
    return harvest


def _is_new(row: Row, since: date, until: date | None) -> bool:
    """Tell whether a listed paper is new.

    Old papers that were revised are listed too. One that was held gets its id when released.
    """
    submitted = date.fromisoformat(row.fields["date"] or since.isoformat())
    if until and submitted > until:
        return False
    has_recent_id = re.match(r"\d{4}\.", row.fields["id"]) and (
        row.fields["id"][:4] >= f"{since - _MONTH:%y%m}"
    )
    return submitted >= since - _LAG or bool(has_recent_id and row.fields["preprint version"] < 2)


def _listing(category: str, since: date) -> dict[str, str]:
    wanted = {"set": arxiv_categories.oai_set(category), "from": since.isoformat()}
    return {"verb": "ListRecords", "metadataPrefix": "arXivRaw"} | wanted


def _pages(category: str, since: date, progress: Progress) -> Iterator[xml_feeds.OaiPage]:
    query, tokens = _listing(category, since), set[str]()
    while True:
        doing = f"Fetching {category}, page {len(tokens) + 1}"
        yield (page := arxiv_search.oai_page(query, progress, doing))
        if not page.token:
            return
        if page.token in tokens:
            raise FetchError("arXiv keeps sending the same page")
        tokens.add(page.token)
        query = {"verb": "ListRecords", "resumptionToken": page.token}

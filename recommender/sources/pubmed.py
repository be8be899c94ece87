"""A saved PubMed query, through NCBI's E-utilities."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import tagged, xml_exports
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem
from recommender.papers import Paper
from recommender.papers.cleaning import tidy
from recommender.sources import http
from recommender.sources.feeds import Days, Harvest, spelled, today
from recommender.sources.http import FetchError

IDS_A_REQUEST = 200  # more would need a POST
MOST_REACHED = 9999  # of one search's results
_PACE = http.Pace("PubMed", seconds=0.34)
_COMMON = {"db": "pubmed", "tool": "shortlist"}
_SEARCH = _COMMON | {"retmode": "json"}
_DAYS_A_RANGE = 31


def recognises(source: str) -> bool:
    return source.lower().startswith("pubmed:")


def fetch(source: str, progress: Progress, days: Days) -> Batch:
    if not (term := tidy(source.partition(":")[2])):
        raise ShortlistError("Give PubMed a query, such as “sepsis biomarkers”.")
    # A narrow query may have nothing in one week.
    harvest, asked = Harvest.of(days, usual=30, overlap=3), set[str]()
    with harvest.until_a_fault():
        for first, last in harvest.ranges(_DAYS_A_RANGE):
            found = dict.fromkeys(_search(term, first, last, harvest, progress))
            harvest.add(_all_records([pmid for pmid in found if pmid not in asked], progress))
            asked.update(found)
    nothing = f"PubMed has nothing on that query for {spelled(harvest.since, harvest.until)}."
    advice = "try again later, or save the search's results on PubMed and add the file"
    return harvest.fetched(f"PubMed: {term}", f"pubmed:{term}", nothing, advice)


def kind(source: str) -> str:
    return "a PubMed search"


def probe(source: str) -> http.Probe:
    query = _SEARCH | {"term": _on_days(source.partition(":")[2], today(), today()), "retmax": "1"}
    return http.Probe(_url("esearch"), rb'"idlist"\s*:', query, _PACE)


def retractions(source: str, is_wanted: Callable[[str], bool], progress: Progress) -> list[Paper]:
    """Fetch a query's retracted papers of any date, as far as their ids are wanted."""
    term = f'({source.partition(":")[2]}) AND "{tagged.PUBMED_RETRACTED}"[pt]'
    ids = list(filter(is_wanted, _ids(term, _page(term, 0, progress), progress)))
    return [paper for paper in records(ids, progress) if paper.retracted]


def records(ids: list[str], progress: Progress) -> list[Paper]:
    return list(collect(_all_records(ids, progress)).records)


def _on_days(term: str, first: date, last: date) -> str:
    """Ask for what entered PubMed on those days, or got its MeSH terms, which takes some days."""
    days = f"{first:%Y/%m/%d}:{last:%Y/%m/%d}"
    return f"({term}) AND ({days}[crdt] OR {days}[mhda])"


def _search(term: str, first: date, last: date, harvest: Harvest, progress: Progress) -> list[str]:
    """Find the papers of some days, in halves where they are more than one search reaches."""
    result = _page(dated := _on_days(term, first, last), 0, progress)
    errors, count = result.get("errorlist"), int(result["count"])
    for ignored in errors.values() if isinstance(errors, dict) else ():
        harvest.warnings += [f"PubMed does not know “{words}”." for words in ignored or ()]
    if count > MOST_REACHED and first < last:
        middle = first + (last - first) // 2
        halves = (first, middle), (middle + timedelta(days=1), last)
        return [pmid for half in halves for pmid in _search(term, *half, harvest, progress)]
    if len(ids := _ids(dated, result, progress)) < count:
        advice = "; narrow the query" if count > MOST_REACHED else ""
        gap = f"PubMed gave {len(ids):,} of the {count:,} papers of {spelled(first, last)}{advice}."
        harvest.items.append(Problem(1, gap))
    return ids


def _ids(term: str, result: dict[str, Any], progress: Progress) -> list[str]:
    """Fetch all the ids that a search reaches, after its first page."""
    ids: dict[str, None] = {}
    while True:
        before = len(ids)
        ids |= dict.fromkeys(map(str, result["idlist"]))
        if len(ids) == before or len(ids) >= min(int(result["count"]), MOST_REACHED):
            return list(ids)
        result = _page(term, len(ids), progress)


def _page(term: str, start: int, progress: Progress) -> dict[str, Any]:
    query = _SEARCH | {"term": term, "retstart": str(start), "retmax": str(MOST_REACHED - start)}
    body = http.get(_url("esearch"), progress, "Searching PubMed", query, _PACE, check=_result)
    return _result(body)


def _result(body: bytes) -> dict[str, Any]:
    reply = http.as_json(body, _url("esearch"))
    if not isinstance(result := reply.get("esearchresult"), dict):
        raise _passing(str(reply.get("error")))
    is_whole = isinstance(result.get("idlist"), list) and str(result.get("count")).isdecimal()
    if "ERROR" in result or not is_whole:
        raise _passing(str(result.get("ERROR", "it gave no list")))
    return result


def _passing(cause: str) -> FetchError:
    """Make an error that is worth another try, as most are that PubMed sends with status 200."""
    return FetchError(f"PubMed reported an error: {cause.strip()[:200].rstrip('.')}", retry_after=0)


def _all_records(ids: list[str], progress: Progress) -> Iterator[Item]:
    for first in range(0, len(ids), IDS_A_REQUEST):
        doing = f"Fetching from PubMed: {first:,} of {len(ids):,} papers"
        yield from _records(ids[first : first + IDS_A_REQUEST], progress, doing)


def _records(ids: list[str], progress: Progress, doing: str) -> list[Item]:
    query = _COMMON | {"id": ",".join(ids), "retmode": "xml"}
    body = http.get(_url("efetch"), progress, doing, query, _PACE, check=_check_whole)
    text = body.decode(errors="replace")
    lacking = (pmid for pmid in ids if f">{pmid}</PMID>" not in text)
    return [*xml_exports.read_pubmed(text), *(Problem(1, f"PubMed left out {i}.") for i in lacking)]


def _check_whole(body: bytes) -> None:
    if b"</PubmedArticleSet>" in body:
        return
    if error := re.search(r"<ERROR>([^<]+)", body.decode(errors="replace")):
        raise _passing(error[1])
    raise FetchError("PubMed did not send all of the records", retry_after=0)


def _url(utility: str) -> str:
    base = http.base_url("PUBMED", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
    return f"{base}/{utility}.fcgi"

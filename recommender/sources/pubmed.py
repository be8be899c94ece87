"""A saved PubMed query, through NCBI's E-utilities."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import tagged, xml_exports
from recommender.formats.reader import Batch, collect
from recommender.formats.records import Item, Problem
from recommender.papers import Paper
from recommender.papers.cleaning import tidy
from recommender.sources import http
from recommender.sources.feeds import Days, Harvest, spelled
from recommender.sources.http import FetchError

IDS_A_REQUEST = 200  # more would need a POST
MOST_REACHED = 9999  # of one search's results
_PACE = http.Pace("PubMed", seconds=0.34)
_COMMON = {"db": "pubmed", "tool": "shortlist"}


def recognises(source: str) -> bool:
    return source.lower().startswith("pubmed:")


def fetch(source: str, progress: Progress, days: Days) -> Batch:
    if not (term := tidy(source.partition(":")[2])):
        raise ShortlistError("Give PubMed a query, such as “sepsis biomarkers”.")
    # A narrow query may have nothing in one week.
    harvest = Harvest(*days.span(usual=30, overlap=3))
    with harvest.until_a_fault():
        for item in _all_records(_search(term, harvest, progress), progress):
            harvest.items.append(item)
    nothing = f"PubMed has nothing on that query for {spelled(harvest.since, harvest.until)}."
    advice = "try again later, or save the search's results on PubMed and add the file"
    return harvest.fetched(f"PubMed: {term}", f"pubmed:{term}", nothing, advice)


def retractions(source: str, is_wanted: Callable[[str], bool], progress: Progress) -> list[Paper]:
    """Fetch a query's retracted papers of any date, as far as their ids are wanted."""
    term = f'({source.partition(":")[2]}) AND "{tagged.PUBMED_RETRACTED}"[pt]'
    ids = list(filter(is_wanted, _ids({"term": term}, progress)[0]))
    return [paper for paper in collect(_all_records(ids, progress)).records if paper.retracted]


def _ids(search: dict[str, str], progress: Progress) -> tuple[list[str], dict[str, Any]]:
    """Fetch all the ids that a search reaches, with its last reply."""
    query, ids = _COMMON | search | {"retmode": "json"}, dict[str, None]()
    while True:
        page = {"retstart": str(len(ids)), "retmax": str(MOST_REACHED - len(ids))}
        reply = http.get_json(_url("esearch"), progress, "Searching PubMed", query | page, _PACE)
        result, before = _checked(reply), len(ids)
        ids |= dict.fromkeys(map(str, result["idlist"]))
        if len(ids) == before or len(ids) >= min(int(result["count"]), MOST_REACHED):
            return list(ids), result


def _search(term: str, harvest: Harvest, progress: Progress) -> list[str]:
    """Find the papers that entered PubMed on those days, whenever they were published."""
    days = {"mindate": f"{harvest.since:%Y/%m/%d}", "maxdate": f"{harvest.until:%Y/%m/%d}"}
    ids, result = _ids(days | {"term": term, "datetype": "edat"}, progress)
    if int(result["count"]) > len(ids):
        harvest.warnings.append(
            f"PubMed gave only the latest {len(ids):,} of {int(result['count']):,} papers."
            " Narrow the query to get them all."
        )
    errors = result.get("errorlist")
    for ignored in errors.values() if isinstance(errors, dict) else ():
        harvest.warnings += [f"PubMed does not know “{words}”." for words in ignored or ()]
    return ids


def _checked(reply: dict[str, Any]) -> dict[str, Any]:
    result = reply.get("esearchresult")
    if not isinstance(result, dict):
        raise FetchError(f"PubMed reported an error: {str(reply.get('error'))[:200]}")
    is_whole = isinstance(result.get("idlist"), list) and str(result.get("count")).isdecimal()
    if "ERROR" in result or not is_whole:
        cause = str(result.get("ERROR", "it gave no list"))[:200].rstrip(".")
        raise FetchError(f"PubMed reported an error: {cause}")
    return result


def _all_records(ids: list[str], progress: Progress) -> Iterator[Item]:
    for first in range(0, len(ids), IDS_A_REQUEST):
        doing = f"Fetching from PubMed: {first:,} of {len(ids):,} papers"
        yield from _records(ids[first : first + IDS_A_REQUEST], progress, doing)


def _records(ids: list[str], progress: Progress, doing: str) -> list[Item]:
    query = _COMMON | {"id": ",".join(ids), "retmode": "xml"}
    text = http.get(_url("efetch"), progress, doing, query, _PACE).decode(errors="replace")
    if "</PubmedArticleSet>" in text:
        lacking = (pmid for pmid in ids if f">{pmid}</PMID>" not in text)
        return [
            *xml_exports.read_pubmed(text),
            *(Problem(1, f"PubMed left out {i}.") for i in lacking),
        ]
    if error := re.search(r"<ERROR>([^<]{1,200})", text):
        raise FetchError(f"PubMed reported an error: {error[1].strip().rstrip('.')}")
    raise FetchError("PubMed did not send all of the records")


def _url(utility: str) -> str:
    base = http.base_url("PUBMED", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils")
    return f"{base}/{utility}.fcgi"

"""The categories of bioRxiv and medRxiv, which share one API."""

import re
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from itertools import chain
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch
from recommender.formats.records import Row
from recommender.sources import http
from recommender.sources.feeds import Days, Harvest, spelled, today
from recommender.sources.http import FetchError

_LISTED = {
    "bioRxiv": "animal behavior and cognition, biochemistry, bioengineering, bioinformatics,"
    " biophysics, cancer biology, cell biology, clinical trials, developmental biology, ecology,"
    " epidemiology, evolutionary biology, genetics, genomics, immunology, microbiology, molecular"
    " biology, neuroscience, paleontology, pathology, pharmacology and toxicology, physiology,"
    " plant biology, scientific communication and education, synthetic biology, systems biology,"
    " zoology",
    "medRxiv": "addiction medicine, allergy and immunology, anesthesia, cardiovascular medicine,"
    " dentistry and oral medicine, dermatology, emergency medicine, endocrinology, epidemiology,"
    " forensic medicine, gastroenterology, genetic and genomic medicine, geriatric medicine, health"
    " economics, health informatics, health policy, health systems and quality improvement,"
    " hematology, hiv aids, infectious diseases, intensive care and critical care medicine, medical"
    " education, medical ethics, nephrology, neurology, nursing, nutrition, obstetrics and"
    " gynecology, occupational and environmental health, oncology, ophthalmology, orthopedics,"
    " otolaryngology, pain medicine, palliative medicine, pathology, pediatrics, pharmacology and"
    " therapeutics, primary care research, psychiatry and clinical psychology, public and global"
    " health, radiology and imaging, rehabilitation medicine and physical therapy, respiratory"
    " medicine, rheumatology, sexual and reproductive health, sports medicine, surgery, toxicology,"
    " transplantation, urology",
}
CATEGORIES = {server: listed.split(", ") for server, listed in _LISTED.items()}
_PACE = http.Pace("bioRxiv", seconds=1)  # it publishes no limit
_DAYS_A_RANGE = 14
# What its typesetting leaves in abstracts: whole figures and tables, and marks around the rest.
_FLOAT = re.compile(r"O_(FIG|TBL)\b.*?(?:C_\1|$)", re.S)
_MARK = re.compile(r"[OC]_(?:LI|ST_ABS|TEXTBOX|QD|SCPCAP|SCPLOW)")

Preprint = dict[str, Any]


def recognises(source: str) -> bool:
    return bool(re.fullmatch(r"(?:bio|med)rxiv(?::.*)?", source, re.I))


def fetch(source: str, progress: Progress, days: Days) -> Batch:
    """Fetch some categories ("biorxiv:cell biology,genomics"), or all of them ("biorxiv")."""
    (name, _, listed), server = source.lower().partition(":"), _server(source)
    wanted = sorted({_known(server, words) for words in map(_words, listed.split(",")) if words})
    harvest = Harvest.of(days, usual=7, overlap=2)
    latest: dict[str, Preprint] = {}
    with harvest.until_a_fault():
        for some_days in harvest.ranges(_DAYS_A_RANGE):
            each = (_versions(server, own, *some_days, progress) for own in wanted or [""])
            for version in chain.from_iterable(each):
                paper = str(version.get("doi") or version.get("title"))
                latest[paper] = max(version, latest.get(paper, version), key=_number)
    for line, version in enumerate(latest.values(), 1):
        row = _row(server, line, version)
        (harvest.revisions if row.fields["retracted"] else harvest.items).append(row)
    title = f"{server} {', '.join(wanted)}".strip()
    nothing = f"{title} has no papers for {spelled(harvest.since, harvest.until)}."
    return harvest.fetched(title, f"{name}:{','.join(wanted)}", nothing, "try again later")


def kind(source: str) -> str:
    return f"{_server(source)} categories"


def probe(source: str) -> http.Probe:
    expected = rb'(?i)"status"\s*:\s*"(?:ok|no \w+ found)'
    return http.Probe(_url(_server(source), today(), today(), 0), expected, pace=_PACE)


def _server(source: str) -> str:
    return next(server for server in CATEGORIES if source.lower().startswith(server.lower()))


def _words(category: object) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(category).lower().replace("&", " and ")))


def _known(server: str, category: str) -> str:
    """Check a category, since the API answers an unknown one as it does a quiet day."""
    if category in CATEGORIES[server]:
        return category
    alike = get_close_matches(category, CATEGORIES[server], 2)
    advice = f"did you mean {' or '.join(alike)}?" if alike else f"it has {_LISTED[server]}."
    raise ShortlistError(f"{server} has no category “{category[:40]}”; {advice}")


def _url(server: str, first: date, last: date, offset: int) -> str:
    base = http.base_url("BIORXIV", "https://api.biorxiv.org")
    return f"{base}/details/{server.lower()}/{first}/{last}/{offset}/json"


def _versions(
    server: str, category: str, first: date, last: date, progress: Progress
) -> Iterator[Preprint]:
    query = {"category": category.replace(" ", "_")} if category else None
    offset, earlier = 0, None
    while True:
        url = _url(server, first, last, offset)
        doing = f"Fetching {category or server}: {offset:,} papers so far"
        rows, total = _page(server, http.get_json(url, progress, doing, query, _PACE))
        if rows and rows == earlier:
            raise FetchError(f"{server} keeps sending the same page")
        versions = (row for row in rows if isinstance(row, dict))
        yield from (v for v in versions if category in ("", _words(v.get("category") or category)))
        offset, earlier = offset + len(rows), rows  # the size of a page varies
        if not rows or offset >= total:  # the total may be overstated
            return


def _page(server: str, reply: dict[str, Any]) -> tuple[list[Any], float]:
    messages, rows = reply.get("messages"), reply.get("collection")
    about = messages[0] if isinstance(messages, list) and messages else None
    status = str(about.get("status")) if isinstance(about, dict) else "no status"
    if re.search(r"no \w+ found", status, re.I):
        return [], 0
    if status.lower() != "ok" or not isinstance(about, dict) or not isinstance(rows, list):
        raise FetchError(f"{server} reported an error: {status[:100].rstrip('.')}")
    total = str(about.get("total"))
    return rows, int(total) if total.isdecimal() else float("inf")


def _number(version: Preprint) -> str:
    return str(version.get("version")).zfill(3)


def _row(server: str, line: int, version: Preprint) -> Row:
    doi, published = version.get("doi"), str(version.get("published"))
    abstract = _MARK.sub(" ", _FLOAT.sub(" ", str(version.get("abstract") or "")))
    links = [f"https://www.{server.lower()}.org/content/{doi}"] if doi else []
    links += [f"https://doi.org/{published}"] if published.startswith("10.") else []
    fields = {name: version.get(name) for name in ("title", "authors", "date", "doi", "category")}
    fields["retracted"] = "withdrawn" in str(version.get("type")).lower()
    fields["institutions"] = version.get("author_corresponding_institution")
    fields["preprint version"] = version.get("version")
    return Row(line, fields | {"id": doi, "abstract": abstract, "venue": server, "url": links})

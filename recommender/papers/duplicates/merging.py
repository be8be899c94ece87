"""Make one paper of all the records that describe it."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

from recommender.papers.duplicates.evidence import Evidence
from recommender.papers.duplicates.grouping import group
from recommender.papers.paper import FIELD_NAMES, Paper, Slot
from recommender.papers.venues import in_other_cities, is_preprint_server

_PRESENTATIONS = ["", "poster", "spotlight", "oral"]
_OF_PUBLICATION = ("entry_type", "volume", "issue", "pages", "publisher")
_OF_EVENT = ("presentation", "poster", "oral", "posters_elsewhere", "orals_elsewhere")


def merge_duplicates(records: Sequence[Paper]) -> list[Paper]:
    """One paper for each set of duplicates, with the place and id of its first record."""
    if len(records) < 2:
        return list(records)
    papers = []
    for positions in group([Evidence(record) for record in records]):
        members = [records[position] for position in positions]
        if len(members) > 1:  # so that their order makes no difference
            members.sort(key=lambda record: repr(replace(record, id="")), reverse=True)
        papers.append(replace(combine(members), id=records[positions[0]].id))
    return papers


def as_known(papers: Sequence[Paper], known: Sequence[Paper]) -> list[Paper]:
    """The papers, with each that is among the known ones in its known form."""
    if not papers:
        return []
    both = [*known, *papers]
    groups = group([Evidence(paper) for paper in both], unchanged=range(len(known)))
    return [both[positions[0]] for positions in groups if positions[-1] >= len(known)]


def richness(record: Paper) -> int:
    return len(record.to_dict())


def combine(records: Sequence[Paper]) -> Paper:
    """Each field's richest value, and all links. A preprint yields; of equals, the first leads."""
    if len(records) == 1:
        return records[0]
    fullest = sorted(records, key=lambda r: (is_preprint_server(r.venue), -richness(r)))
    poster = max((record.poster for record in fullest), key=_slot_detail)
    oral = max((record.oral for record in fullest), key=_slot_detail)
    paper, current = filled(fullest[0], fullest[1:]), _without_earlier_versions(fullest)
    return replace(
        with_links(paper, records),
        abstract=max((record.abstract for record in current), key=len) or paper.abstract,
        authors=max((record.authors for record in current), key=len) or paper.authors,
        presentation=max((record.presentation for record in records), key=_PRESENTATIONS.index),
        poster=poster,
        oral=oral,
        posters_elsewhere=in_other_cities(poster, (s for r in fullest for s in r.posters)),
        orals_elsewhere=in_other_cities(oral, (s for r in fullest for s in r.orals)),
    )


def filled(paper: Paper, others: Sequence[Paper]) -> Paper:
    """The paper, with what it leaves blank taken from the first of the others that has it.

    A later version of a preprint among them gives its text, and a retraction counts for all.
    """
    records = [paper, *others]
    values: dict[str, Any] = {
        name: next((v for record in records if (v := getattr(record, name))), getattr(paper, name))
        for name in FIELD_NAMES
    }
    # A preprint's kind and volume do not describe the version that was published.
    published = [
        r
        for r in records
        if r.venue == values["venue"] or (r.venue and not is_preprint_server(r.venue))
    ]
    for name in _OF_PUBLICATION:
        values[name] = next(filter(None, (getattr(record, name) for record in published)), "")
    values["name_parts"] = tuple(dict.fromkeys(n for r in records for n in r.name_parts))
    current = _without_earlier_versions(records)
    for name in ("abstract", "authors"):
        values[name] = next(filter(None, (getattr(r, name) for r in current)), values[name])
    values["preprint_version"] = max(record.preprint_version for record in records)
    # arXiv lets authors reinstate a paper with a new version.
    values["retracted"] = any(
        r.retracted
        and not (_is_preprint(r) and 0 < r.preprint_version < values["preprint_version"])
        for r in records
    )
    titled = next((record for record in (*current, *records) if record.own_title), paper)
    return replace(Paper(**values), title=titled.title, title_derived=titled.title_derived)


def _without_earlier_versions(records: Sequence[Paper]) -> list[Paper]:
    """Drop the preprints that another replaces. One that states no version counts as the first."""
    latest = max(record.preprint_version for record in records)
    return [r for r in records if not (_is_preprint(r) and max(1, r.preprint_version) < latest)]


def _is_preprint(record: Paper) -> bool:
    return is_preprint_server(record.venue) if record.venue else bool(record.arxiv_id)


def with_links(paper: Paper, records: Sequence[Paper]) -> Paper:
    links = {link for r in records for link in (r.url, r.pdf_url, *r.links)}
    links |= {f"https://doi.org/{r.doi}" for r in records if r.doi not in ("", paper.doi)}
    return replace(paper, links=tuple(sorted(links - {"", paper.url, paper.pdf_url})))


def with_slots(paper: Paper, event: Paper) -> Paper:
    """The paper as one event presents it."""
    return replace(paper, **{name: getattr(event, name) for name in _OF_EVENT})


def _slot_detail(slot: Slot | None) -> int:
    return sum(map(bool, astuple(slot))) if slot else 0

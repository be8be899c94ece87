"""Make one paper of all the records that describe it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any, TypeVar

from scipy.cluster.hierarchy import DisjointSet

from recommender.papers import revisions
from recommender.papers.identity import aliases
from recommender.papers.paper import FIELD_NAMES, Paper, Slot

Name = TypeVar("Name", bound=Hashable)
_PRESENTATIONS = ["", "poster", "spotlight", "oral"]


def merge_duplicates(records: Sequence[Paper]) -> list[Paper]:
    """One paper for each set of duplicates, with the place and id of its first record."""
    groups = duplicate_groups(records)
    return [combine([records[i] for i in group], records[group[0]].id) for group in groups]


def as_known(papers: Sequence[Paper], known: Sequence[Paper]) -> list[Paper]:
    """The papers, with each that is among the known ones in its known form."""
    both = [*known, *papers]
    groups = duplicate_groups(both) if papers else []
    return [both[group[0]] for group in groups if group[-1] >= len(known)]


def duplicate_groups(records: Sequence[Paper]) -> list[list[int]]:
    sketches = [revisions.sketch(record.abstract) for record in records]
    twins = [
        (i, j)
        for i, j in revisions.candidate_pairs(sketches)
        if revisions.is_revision(records[i], records[j])
    ]
    return connected([aliases(record) for record in records], twins)


def connected(names: Sequence[Iterable[Name]], twins: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Group the positions that share a name or are twins, directly or through others."""
    sets = DisjointSet(range(len(names)))
    first_use: dict[Name, int] = {}
    for position, own in enumerate(names):
        for name in own:
            sets.merge(first_use.setdefault(name, position), position)
    for pair in twins:
        sets.merge(*pair)
    groups = defaultdict(list)
    for position in range(len(names)):
        groups[sets[position]].append(position)
    return list(groups.values())


def combine(records: Sequence[Paper], paper_id: str) -> Paper:
    """The richest value of each field, and all links. The records' order makes no difference."""
    if len(records) == 1:
        return replace(records[0], id=paper_id)
    fullest = sorted(records, key=_richness, reverse=True)
    values: dict[str, Any] = {
        name: next(
            (v for record in fullest if (v := getattr(record, name))), getattr(fullest[0], name)
        )
        for name in FIELD_NAMES
    }
    titled = next((record for record in fullest if record.own_title), fullest[0])
    links = {link for r in records for link in (r.url, r.pdf_url, *r.links)}
    links |= {f"https://doi.org/{r.doi}" for r in records if r.doi not in ("", values["doi"])}
    return replace(
        Paper(**values),
        id=paper_id,
        title=titled.title,
        title_derived=titled.title_derived,
        abstract=max((record.abstract for record in fullest), key=len),
        authors=max((record.authors for record in fullest), key=len),
        presentation=max((record.presentation for record in records), key=_PRESENTATIONS.index),
        poster=max((record.poster for record in fullest), key=_slot_detail),
        oral=max((record.oral for record in fullest), key=_slot_detail),
        links=tuple(sorted(links - {"", values["url"], values["pdf_url"]})),
    )


def _richness(record: Paper) -> tuple[int, str]:
    values = record.to_dict() | {"id": ""}
    return len(values), repr(values)


def _slot_detail(slot: Slot | None) -> int:
    return sum(map(bool, astuple(slot))) if slot else 0

"""Sort records into groups in which no two conflict, and make one paper of each group."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import astuple, replace
from functools import cache
from itertools import chain, combinations
from typing import Any

from recommender.papers.duplicates import minhash
from recommender.papers.duplicates.evidence import Evidence, Link, conflict, link
from recommender.papers.paper import FIELD_NAMES, Paper, Slot
from recommender.papers.venues import in_other_cities, is_preprint, is_preprint_server

Pair = tuple[int, int]  # positions, the lower first

MOST_NAMESAKES = 50  # an alias that more papers share tells nothing

_PRESENTATIONS = ["", "poster", "spotlight", "oral"]
_OF_PUBLICATION = (
    *("entry_type", "volume", "issue", "pages"),
    *("publisher", "edition", "place", "isbn"),
)
_OF_EVENT = ("presentation", "poster", "oral", "posters_elsewhere", "orals_elsewhere")


def group(
    records: Sequence[Evidence],
    known: Sequence[Sequence[int]] = (),
    unchanged: Collection[int] = (),
    apart: Collection[Pair] = (),
) -> list[list[int]]:
    """Sort records into papers, and return the positions of each paper's records.

    `known` groups stay whole, and no two `unchanged` records are linked anew. The pairs in
    `apart` count as conflicts. A record that fits two conflicting papers equally joins neither.
    """
    from scipy.cluster.hierarchy import DisjointSet  # slow to load, and ranking never needs it

    # Records that are stored as different papers are no copies of each other.
    stored_with = {p: p for p in unchanged} | {p: some[0] for some in known for p in some}
    copies = _copies(records, stored_with, exempt={*chain(*apart)})
    sets = DisjointSet(range(len(records)))
    for positions in known:
        for position in positions:
            sets.merge(positions[0], copies.get(position, position))

    @cache
    def clash(i: int, j: int) -> bool:
        return (i, j) in apart or conflict(records[i], records[j])

    def fit(first: int, second: int) -> bool:
        pairs = (sorted((i, j)) for i in sets.subset(first) for j in sets.subset(second))
        return not any(clash(*pair) for pair in pairs)

    links: dict[Link, list[Pair]] = defaultdict(list)
    for i, j in set(_candidates(records, copies, sets.__getitem__)):
        if not sets.connected(i, j) and (kind := link(records[i], records[j])) is not None:
            links[kind].append((i, j))
    for kind in sorted(links):
        pairs = [(i, j) for i, j in links[kind] if not sets.connected(i, j) and fit(i, j)]
        neighbours = defaultdict(set)
        for i, j in pairs:
            neighbours[sets[i]].add(sets[j])
            neighbours[sets[j]].add(sets[i])
        torn = {
            root
            for root, others in neighbours.items()
            if not all(fit(*two) for two in combinations(others, 2))
        }
        pairs = [
            (i, j)
            for i, j in pairs
            if torn.isdisjoint({sets[i], sets[j]}) and not (i in unchanged and j in unchanged)
        ]
        # By content, so that the order of the records makes no difference.
        for i, j in sorted(pairs, key=lambda pair: sorted(repr(records[p].content) for p in pair)):
            if not sets.connected(i, j) and fit(i, j):
                sets.merge(i, j)

    groups = defaultdict(list)
    for position in range(len(records)):
        groups[sets[copies.get(position, position)]].append(position)
    return list(groups.values())


def _copies(
    records: Sequence[Evidence], stored_with: dict[int, int], exempt: set[int]
) -> dict[int, int]:
    """Map each exact copy to its original. Setting them aside keeps a file of repeats linear."""
    first_use: dict[object, int] = {}
    originals = {
        position: first_use.setdefault((record.content, stored_with.get(position)), position)
        for position, record in enumerate(records)
        if record.text_alias and position not in exempt
    }
    return {copy: original for copy, original in originals.items() if copy != original}


def _candidates(
    records: Sequence[Evidence], copies: Collection[int], root: Callable[[int], int]
) -> Iterator[Pair]:
    holders = defaultdict(list)
    for position, record in enumerate(records):
        for alias in record.aliases if position not in copies else ():
            holders[alias].append(position)
    for positions in holders.values():
        if len(positions) > 1 and len(set(map(root, positions))) <= MOST_NAMESAKES:
            yield from combinations(positions, 2)
    yield from minhash.candidate_pairs(
        [b"" if position in copies else record.sketch for position, record in enumerate(records)]
    )


def merge_duplicates(records: Sequence[Paper]) -> list[Paper]:
    """Merge each set of duplicates into one paper, with the place and id of its first record."""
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
    """Replace each paper that is among the known ones with its known form."""
    if not papers:
        return []
    both = [*known, *papers]
    groups = group([Evidence(paper) for paper in both], unchanged=range(len(known)))
    return [both[positions[0]] for positions in groups if positions[-1] >= len(known)]


def richness(record: Paper) -> int:
    return len(record.to_dict())


def combine(records: Sequence[Paper]) -> Paper:
    """Combine each field's richest value, and all links.

    A preprint yields; of equals, the first leads.
    """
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
    """Fill what a paper leaves blank from the first of the others that has it.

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
        r.retracted and not (is_preprint(r) and 0 < r.preprint_version < values["preprint_version"])
        for r in records
    )
    titled = next((record for record in (*current, *records) if record.own_title), paper)
    return replace(Paper(**values), title=titled.title, title_derived=titled.title_derived)


def _without_earlier_versions(records: Sequence[Paper]) -> list[Paper]:
    """Drop the preprints that another replaces. One that states no version counts as the first."""
    latest = max(record.preprint_version for record in records)
    return [r for r in records if not (is_preprint(r) and max(1, r.preprint_version) < latest)]


def with_links(paper: Paper, records: Sequence[Paper]) -> Paper:
    links = {link for r in records for link in (r.url, r.pdf_url, *r.links)}
    links |= {f"https://doi.org/{r.doi}" for r in records if r.doi not in ("", paper.doi)}
    return replace(paper, links=tuple(sorted(links - {"", paper.url, paper.pdf_url})))


def with_slots(paper: Paper, event: Paper) -> Paper:
    """Return the paper as one event presents it."""
    return replace(paper, **{name: getattr(event, name) for name in _OF_EVENT})


def _slot_detail(slot: Slot | None) -> int:
    return sum(map(bool, astuple(slot))) if slot else 0

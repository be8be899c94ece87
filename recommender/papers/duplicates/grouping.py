"""Sort records into papers, so that no paper holds two records that conflict."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import chain, combinations

from recommender.papers.duplicates import minhash
from recommender.papers.duplicates.evidence import Evidence, Link, conflict, link

Pair = tuple[int, int]  # positions, the lower first

MOST_NAMESAKES = 50  # an alias that more papers share tells nothing


def group(
    records: Sequence[Evidence],
    known: Sequence[Sequence[int]] = (),
    unchanged: Collection[int] = (),
    apart: Collection[Pair] = (),
) -> list[list[int]]:
    """The positions of each paper's records.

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
    """Each exact copy's original. Setting them aside keeps a file of repeats linear in time."""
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

"""Papers in a fixed order, which need not all be in memory."""

import hashlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from recommender.arrays import Ints, Mask, best
from recommender.memo import memo
from recommender.papers import institutions, names
from recommender.papers.identity import integer_digest
from recommender.papers.kinds import PaperKind, kinds_of
from recommender.papers.paper import Paper

_WHOLE_NAMES = 0.02  # of the papers that a name matches. "Berkeley" alone is rare too


def text_digest(paper: Paper) -> int:
    """Hash a paper's title and abstract, as its key in the index and among the embeddings."""
    return integer_digest(f"{paper.own_title}\n{paper.abstract}")


def by_institution(papers: Iterable[tuple[int, Paper]]) -> names.ByName:
    """Map each institution to the numbers of its papers."""
    found: names.ByName = {}
    for number, paper in papers:
        for institution in paper.institutions:
            found.setdefault(institution, []).append(number)
    return found


class Papers(ABC):
    def __init__(self, digests: Ints) -> None:
        self.digests = digests  # each paper's `text_digest`
        self._samples: dict[int, Ints] = {}
        self.from_institution = memo(self._from_institution, 8)

    @abstractmethod
    def at(self, rows: Iterable[int]) -> list[Paper]: ...

    @abstractmethod
    def row_of(self, key: str) -> int | None:
        """Return the row of the paper with this id, if there is one."""

    @abstractmethod
    def locate(self, paper: Paper) -> int | None:
        """Find a paper's row, if it is one of these."""

    @cached_property
    def retracted(self) -> Mask:
        return np.array([paper.retracted for paper in self], bool)

    def of_kind(self, wanted: Collection[str]) -> Mask:
        """Find the papers that are of any of these kinds."""
        return np.array([any(kind in wanted for kind in kinds) for kinds in self._kinds], bool)

    @cached_property
    def _kinds(self) -> list[list[PaperKind]]:
        return [kinds_of(paper) for paper in self]

    @cached_property
    def institutions(self) -> names.ByName:
        """The rows of each institution's papers, under every spelling that they use."""
        return by_institution(enumerate(self))

    def is_institution(self, name: str) -> bool:
        """Tell a name that authors give as their institution from a mere word in such names.

        Among thousands, somebody has written "China" or "Science".
        """
        whole = self._institution_keys[institutions.key(name)]
        return whole > 0 and whole >= _WHOLE_NAMES * self.from_institution(name).sum()

    @cached_property
    def _institution_keys(self) -> Counter[str]:
        uses = Counter[str]()
        for name, rows in self.institutions.items():
            uses.update(dict.fromkeys(institutions.whole_names(name), len(rows)))
        return uses

    def _from_institution(self, name: str) -> Mask:
        found = np.zeros(len(self), bool)
        for institution, rows in self.institutions.items():
            if institutions.matches(name, institution):
                found[rows] = True
        return found

    @abstractmethod
    def _with_surname(self, surname: str) -> names.ByName:
        """Map each author who has this surname to the rows of their papers."""

    def by_author(self, name: str) -> list[int]:
        """Find the rows of the papers by someone of this name, which may be only a surname."""
        rows: names.ByName = {}
        for surname in names.surnames(name):
            rows |= self._with_surname(surname)
        return sorted({row for author in names.matching(name, rows) for row in rows[author]})

    def keys(self, rows: Ints | Sequence[int]) -> list[str]:
        return [paper.id for paper in self.at(rows)]

    def has(self, key: str) -> bool:
        return self.row_of(key) is not None

    def rows_of(self, keys: Iterable[str]) -> list[int]:
        """Find the rows of those ids that are here."""
        return [row for row in map(self.row_of, keys) if row is not None]

    def mask_of(self, keys: Iterable[str]) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[self.rows_of(keys)] = True
        return mask

    def __len__(self) -> int:
        return len(self.digests)

    def __getitem__(self, row: int) -> Paper:
        return self.at([row])[0]

    def __iter__(self) -> Iterator[Paper]:
        for first in range(0, len(self), 2000):
            yield from self.at(range(first, min(len(self), first + 2000)))

    @cached_property
    def fingerprint(self) -> str:
        """A digest that changes with any title or abstract, and with their order."""
        return hashlib.sha256(self.digests.tobytes()).hexdigest()[:24]

    def sample(self, count: int) -> Ints:
        """Draw rows as if at random. They stay nearly the same as papers are added."""
        if count not in self._samples:
            self._samples[count] = np.sort(best(self.digests, count))
        return self._samples[count]


class PaperList(Papers):
    def __init__(self, papers: Sequence[Paper]) -> None:
        super().__init__(np.array([text_digest(paper) for paper in papers], np.int64))
        self._papers = papers
        self._row_of_id = {paper.id: row for row, paper in enumerate(papers)}
        self._row_of_text = {digest: row for row, digest in enumerate(self.digests.tolist())}

    def at(self, rows: Iterable[int]) -> list[Paper]:
        return [self._papers[row] for row in rows]

    def row_of(self, key: str) -> int | None:
        return self._row_of_id.get(key)

    def locate(self, paper: Paper) -> int | None:
        """Find a paper's row, if it is one of these.

        A paper from outside may share an id by chance, or have the text under another id.
        """
        if (row := self._row_of_id.get(paper.id)) is not None:
            own = self._papers[row]
            same_abstract = paper.abstract and own.abstract == paper.abstract
            if own is paper or own.title == paper.title or same_abstract or not paper.text:
                return row
        return self._row_of_text.get(text_digest(paper))

    def _with_surname(self, surname: str) -> names.ByName:
        return self._authors.get(surname, {})

    @cached_property
    def _authors(self) -> dict[str, names.ByName]:
        return names.by_surname(enumerate(paper.authors for paper in self._papers))

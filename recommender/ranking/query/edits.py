"""Apply the reader's removals and rewordings to what was read.

An edit is stored under its facet's own words. Another collection may cut the sentence elsewhere,
so words that are no facet there are made one first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection
from recommender.ranking.query.facets import PART_OF, Edit, Facet, holds
from recommender.ranking.query.muting import without
from recommender.ranking.query.reader import Reader
from recommender.text import tokens


class Editor:
    def __init__(self, edits: Sequence[Edit], collection: Collection, config: RankingConfig):
        self._wordings = {edit.key: edit.wording for edit in edits}
        self._collection, self._config = collection, config
        self.withdrawn: list[Facet] = []

    def apply(self, facets: list[Facet]) -> list[Facet]:
        for key in self._wordings:
            if PART_OF not in key and all(facet.key != key for facet in facets):
                facets = self._set_apart(key, facets)
        return [edited for facet in facets for edited in self._edited(facet)]

    def _set_apart(self, key: str, facets: list[Facet]) -> list[Facet]:
        """Take a key's words out of the facets that have them, and make them a facet."""
        if not (read := self._read(key)):
            return facets
        kind = read[0].kind
        words = key if kind == "subject" else read[0].written
        own = replace(read[0], text=" ".join(f.text for f in read), written=words, edit=key)
        result: list[Facet] = []
        for facet in facets:
            is_there = holds(facet.passage or facet.written, words)
            if is_there and all(other.key != key for other in result):
                result.append(replace(own, passage=facet.passage, line=facet.line))
            if not is_there or facet.kind != kind or facet.key in self._wordings:
                result.append(facet)
            elif not holds(words, facet.written):
                result += self._rest(facet, words)
        return result

    def _rest(self, facet: Facet, words: str) -> list[Facet]:
        """Give what is left without these words: nothing, if they name its passage."""
        if facet.standing != "stated":
            is_its_name = holds(facet.name, words) or holds(words, facet.name)
            return [] if is_its_name else [replace(facet, text=without(facet.text, [words]))]
        if not holds(facet.written, words):
            return [facet]
        rest = self._read(facet.typed(without(facet.written, [words])))
        return [replace(part, passage=facet.passage, line=facet.line) for part in rest]

    def _edited(self, facet: Facet) -> Iterator[Facet]:
        if (wording := self._wordings.get(facet.key)) is None:
            yield facet
            return
        if wording == facet.key and facet.standing != "stated" and facet.change != "corrected":
            yield replace(facet, standing="stated")
            return
        if facet.kind == "subject" and not facet.is_author:
            self.withdrawn.append(facet)
        if not (parts := self._read(wording)):
            yield replace(facet, standing="stated", is_removed=True)
        for part in parts:
            new = replace(
                part, change="reworded", standing="stated", passage=facet.passage, line=facet.line
            )
            if len(parts) == 1:
                yield replace(new, written=facet.written, edit=facet.key)
            else:
                yield from self._edited(replace(new, edit=facet.key + PART_OF + part.key))

    def _read(self, words: str) -> list[Facet]:
        found = Reader(self._collection, self._config, corrects=False).read(words)
        return [facet for facet in found if tokens.terms(facet.text)]

"""Read interest text as a person would: its subjects, refusals, +/- words, names and wishes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from recommender.errors import ShortlistError
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query import cues, layout
from recommender.ranking.query.facets import (
    PART_OF,
    Edit,
    Facet,
    Kind,
    Query,
    holds,
    wanted_terms,
    with_their_words,
    without_muted,
)
from recommender.ranking.query.keyphrases import topicality
from recommender.ranking.query.reader import FacetReader, WholeCollection
from recommender.ranking.query.wishes import take_wishes
from recommender.text import tokens

MAX_LENGTH = 50_000
MAX_SUBJECTS = 100  # each is a ranking of its own


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        limit = f"{MAX_LENGTH:,} characters"
        raise ShortlistError(f"The interest text is longer than the limit of {limit}.")


def check(text: str) -> None:
    """Refuse text that is past a limit. A person's page may have any number of lines."""
    check_length(text)
    if text.count("\n") < MAX_SUBJECTS or cues.PERSON.search(text):
        return
    lines = {passage.text for passage in layout.passages(text)}
    if (
        sum(not (layout.OPERATOR.match(line) or cues.CUE.match(line)) for line in lines)
        > MAX_SUBJECTS
    ):
        advice = "add a long list of titles as papers you like"
        raise ShortlistError(f"That is more than the limit of {MAX_SUBJECTS} interests; {advice}.")


def parse(
    text: str,
    corpus: Corpus,
    muted: Sequence[str] = (),
    edits: Sequence[Edit] = (),
    config: RankingConfig = BEST,
    whole: WholeCollection | None = None,
) -> Query:
    """Read a text, with the reader's edits. `evidence.weigh` then says which passages count.

    Where `corpus` is a sample, names and rare words are looked up in the `whole` collection.
    """
    check(text)
    reader = partial(FacetReader, corpus, whole or corpus, config)
    confirmed = {edit.key for edit in edits if edit.wording == edit.key}
    text, wishes = take_wishes(text, (whole or corpus).papers, confirmed)
    editor, read = Editor(edits, partial(reader, corrects=False)), reader().read(text) + wishes
    facets = editor.apply(sorted(read, key=lambda facet: get_args(Kind).index(facet.kind)))
    unused = _unused(facets, corpus)
    query = Query(tuple(facet for facet in facets if facet not in unused))
    if not query.subjects:  # "+privacy" alone asks for papers on privacy
        asked = (replace(f, kind="subject", edit=f.key) for f in query.of_kind("required"))
        query = Query((*asked, *query.facets))
    wanted = ". ".join(subject.text for subject in query.subjects)
    left_out = tuple(facet for facet in facets if facet in unused)
    muted = with_their_words(muted, wanted)
    return Query(query.facets, left_out, tuple(editor.withdrawn), tuple(muted))


def _unused(facets: list[Facet], corpus: Corpus) -> set[Facet]:
    """Find asides, doubtful wishes, subjects past the limit, and refusals that may hit a subject.

    "Not relevant: work on diffusion for images, …" must not lower diffusion language models.
    """
    unused = {facet for facet in facets if facet.standing == "aside"}
    unused |= {facet for facet in facets if (facet.kind, facet.standing) == ("filter", "doubted")}
    subjects = [f for f in facets if f.kind == "subject" and f not in unused and not f.is_removed]
    wanted = wanted_terms(subjects)
    for refusal in (f for f in facets if f.kind == "refusal" and f.standing == "mentioned"):
        if not wanted.isdisjoint(tokens.content_terms(refusal.text)):
            unused.add(refusal)
    if len(subjects) > MAX_SUBJECTS:
        usage = corpus.usage
        subjects.sort(key=lambda s: -1 if s.standing == "stated" else -topicality(s.text, usage))
    return unused | set(subjects[MAX_SUBJECTS:])


class Editor:
    """Applies the reader's removals and rewordings to what was read.

    An edit is stored under its facet's own words. Another collection may cut the sentence
    elsewhere, so words that are no facet there are made one first.
    """

    def __init__(self, edits: Sequence[Edit], new_reader: Callable[[], FacetReader]) -> None:
        self._wordings = {edit.key: edit.wording for edit in edits}
        self._new_reader = new_reader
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
            return [] if is_its_name else [replace(facet, text=without_muted(facet.text, [words]))]
        if not holds(facet.written, words):
            return [facet]
        rest = self._read(facet.typed(without_muted(facet.written, [words])))
        return [replace(part, passage=facet.passage, line=facet.line) for part in rest]

    def _edited(self, facet: Facet) -> Iterator[Facet]:
        if (wording := self._wordings.get(facet.key)) is None:
            yield facet
            return
        if facet.kind == "filter":
            yield replace(facet, standing="stated", is_removed=not wording)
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
        found = self._new_reader().read(words)
        return [facet for facet in found if tokens.terms(facet.text)]

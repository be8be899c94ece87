"""Read interest text as a person would: its subjects, refusals, +/- words and names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from recommender.errors import ShortlistError
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.corpus import Collection
from recommender.ranking.query import cues, layout
from recommender.ranking.query.edits import Editor
from recommender.ranking.query.facets import Edit, Facet, Kind, Query, wanted_terms
from recommender.ranking.query.keyphrases import topicality
from recommender.ranking.query.muting import with_their_words
from recommender.ranking.query.reader import Reader
from recommender.text import tokens

MAX_LENGTH = 50_000
MAX_SUBJECTS = 100  # each is a ranking of its own


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        limit = f"{MAX_LENGTH:,} characters"
        raise ShortlistError(f"The interest text is longer than the limit of {limit}.")


def check(text: str) -> None:
    """Raises ShortlistError where the text is past a limit. A person's page may have any lines."""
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
    collection: Collection,
    muted: Sequence[str] = (),
    edits: Sequence[Edit] = (),
    config: RankingConfig = BEST,
) -> Query:
    """Read a text, with the reader's edits. `evidence.weigh` then says which passages count."""
    check(text)
    editor = Editor(edits, collection, config)
    read = Reader(collection, config).read(text)
    facets = editor.apply(sorted(read, key=lambda facet: get_args(Kind).index(facet.kind)))
    unused = _unused(facets, collection)
    query = Query(tuple(facet for facet in facets if facet not in unused))
    if not query.subjects:  # "+privacy" alone asks for papers on privacy
        asked = (replace(f, kind="subject", edit=f.key) for f in query.of_kind("required"))
        query = Query((*asked, *query.facets))
    wanted = ". ".join(subject.text for subject in query.subjects)
    left_out = tuple(facet for facet in facets if facet in unused)
    muted = with_their_words(muted, wanted)
    return Query(query.facets, left_out, tuple(editor.withdrawn), tuple(muted))


def _unused(facets: list[Facet], collection: Collection) -> set[Facet]:
    """Find the asides, the subjects past the limit, and the refusals that may hit a subject.

    "Not relevant: work on diffusion for images, …" must not lower diffusion language models.
    """
    unused = {facet for facet in facets if facet.standing == "aside"}
    subjects = [f for f in facets if f.kind == "subject" and f not in unused and not f.is_removed]
    wanted = wanted_terms(subjects)
    for refusal in (f for f in facets if f.kind == "refusal" and f.standing == "mentioned"):
        if not wanted.isdisjoint(tokens.content_terms(refusal.text)):
            unused.add(refusal)
    if len(subjects) > MAX_SUBJECTS:
        usage = collection.typical.usage
        subjects.sort(key=lambda s: -1 if s.standing == "stated" else -topicality(s.text, usage))
    return unused | set(subjects[MAX_SUBJECTS:])

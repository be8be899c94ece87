"""Read interest text as a person would: its subjects, refusals, +/- words and names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from recommender.errors import ShortlistError
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.corpus import Collection
from recommender.ranking.query import cues, layout
from recommender.ranking.query.facets import Edit, Facet, Kind, Query
from recommender.ranking.query.muting import with_their_words
from recommender.ranking.query.reader import Reader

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
    lines = set(layout.passages(text))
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
    check(text)
    found, left_out = Reader(collection, config).read(text)
    surplus = [facet for facet in found if facet.kind == "subject"][MAX_SUBJECTS:]
    wordings = {edit.key: edit.wording for edit in edits}
    facets: list[Facet] = []
    for facet in sorted(found, key=lambda facet: get_args(Kind).index(facet.kind)):
        if facet in surplus:
            left_out.append(facet.written)
        elif facet.key not in wordings:
            facets.append(facet)
        else:
            reworded, _ = Reader(collection, config, corrects=False).read(wordings[facet.key])
            facets += [
                replace(
                    new, written=facet.written, change="reworded", line=facet.line, edit=facet.key
                )
                for new in reworded
            ] or [replace(facet, is_removed=True)]
    query = Query(tuple(facets))
    required = query.of_kind("required")
    if not query.subjects:  # "+privacy" alone asks for papers on privacy
        facets[:0] = [replace(facet, kind="subject", edit=facet.key) for facet in required]
    texts = {subject.text for subject in query.subjects}
    hints = [facet.text for facet in required if texts and not facet.is_author]
    facets = [
        replace(f, siblings=(*filter(texts.__contains__, f.siblings), *hints)) for f in facets
    ]
    wanted = ". ".join(facet.text for facet in facets if facet.kind == "subject")
    return Query(tuple(facets), tuple(left_out), tuple(with_their_words(muted, wanted)))

"""Say what keeps papers off the list: a filter, a required or excluded word, a thumb or a mute."""

from collections.abc import Iterable, Mapping

import numpy as np

from recommender.arrays import Mask
from recommender.papers import Paper
from recommender.papers.labels import counted
from recommender.ranking.pipeline import Result
from recommender.ranking.query.facets import Facet, without_muted
from recommender.text import tokens

# The papers that each cause keeps out, by words that describe them, such as "already saved".
Obstacles = Mapping[str, Mask]


def why_none(result: Result, wanted: Mask, filters: Obstacles) -> str:
    """Why none of the wanted papers is listed; nothing if there are none, or one is."""
    if not wanted.any() or (wanted & result.listed).any():
        return ""
    if (allowed := wanted & result.scores.text.allowed).any():  # +/- words are part of the wish
        wanted = allowed
    obstacles, left, causes = _obstacles(result, filters), wanted.copy(), []
    while left.any():  # as few causes as cover them all
        cause = max(obstacles, key=lambda name: (obstacles[name] & left).sum())
        causes.append(cause)
        left &= ~obstacles[cause]
    count, said = int(wanted.sum()), " or ".join(causes)
    if _is_a_part(result):
        return f"The papers that match are all {said}."
    papers = counted(count, "paper")
    if not wanted.all():
        papers += " that match" if count > 1 else " that matches"
    return f"The {papers} {'are all' if count > 1 else 'is'} {said}."


def why_unranked(result: Result, paper: Paper, filters: Obstacles) -> str:
    """Why a paper of the collection has no place in the list; nothing if it has one."""
    if (row := result.papers.row_of(paper.id)) is None:
        return "too far down to be ranked"
    if not result.listed[row]:
        return " and ".join(name for name, out in _obstacles(result, filters).items() if out[row])
    if result.matches[row]:
        return ""
    own = set(tokens.content_terms(paper.text))
    muted = [
        w for w in muted_in(result, result.query.subjects) if own >= {*tokens.content_terms(w)}
    ]
    return f"on no subject, since {quoted(muted)} muted" if muted else "on none of your subjects"


def left_out_as_retracted(result: Result) -> str:
    """Count the papers on the reader's subjects that are not listed because they are retracted."""
    scores = result.scores
    count = int((scores.retracted & scores.is_on_subject & scores.chosen & scores.unrated).sum())
    return f"{counted(count, 'retracted paper')} left out" if count else ""


def muted_in(result: Result, subjects: Iterable[Facet]) -> list[str]:
    """The muted words and phrases that would find papers for these subjects."""
    texts = [subject.text for subject in subjects]
    known = (
        w for w in result.request.muted if all(map(result.corpus.has, tokens.content_terms(w)))
    )
    return [w for w in known if any(without_muted(text, [w]) != text for text in texts)]


def quoted(words: list[str]) -> str:
    """With their verb."""
    return " and ".join(f"“{word}”" for word in words) + (" are" if len(words) > 1 else " is")


def _obstacles(result: Result, filters: Obstacles) -> dict[str, Mask]:
    """Between them, they cover every paper that is not listed."""
    passed_over = ~result.scores.chosen
    found = {"retracted": result.scores.retracted, "already rated": ~result.scores.unrated}
    for facet, papers in result.scores.text.kept_out.items():
        if facet.kind == "excluded":
            found[f"excluded by “{facet.typed(facet.text)}”"] = papers
        else:
            found[f"without the required “{facet.text}”"] = papers
    if _is_a_part(result):
        return found | {" or ".join([*filters, "too far down to be ranked"]): passed_over}
    within = result.request.within
    outside = np.zeros_like(passed_over) if within is None else ~within
    found |= filters or {"filtered out": outside}
    return found | {"too far down to be ranked": passed_over & ~outside}


def _is_a_part(result: Result) -> bool:
    """Whether the filters' rows are those of a larger collection, of which this was retrieved."""
    return result.request.within is not None and len(result.request.within) != len(result.papers)

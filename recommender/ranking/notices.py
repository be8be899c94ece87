"""What a reader should be told about a result as a whole."""

import numpy as np

from recommender.papers.labels import shorten
from recommender.ranking.matching import foreign_language
from recommender.ranking.pipeline import Result
from recommender.ranking.query.facets import Facet, Kind
from recommender.ranking.unlisted import Obstacles, muted_in, quoted, why_none
from recommender.text import tokens
from recommender.text.spelling import unknown_words

_ROLES: dict[Kind, str] = {
    "subject": "Subject",
    "refusal": "Not wanted",
    "required": "Required",
    "excluded": "Excluded",
}


def understood(result: Result) -> list[str]:
    """A line for each facet, and one for the sentences that gave none."""
    lines = []
    for facet in result.query.facets if len(result.papers) else ():
        said = "; ".join(_remarks(result, facet))
        lines.append(f"{_role(facet)}: {facet.name}" + (f" ({said})" if said else ""))
    if lines and (left_out := [facet.typed(facet.written) for facet in result.query.left_out]):
        lines.append(f"Left out: {shorten('; '.join(left_out), 200)}")
    return lines


def _remarks(result: Result, facet: Facet) -> list[str]:
    """How it came about, and whether it finds anything."""
    if facet.is_removed:
        return ["removed"]
    found = [f"{facet.change} from “{shorten(facet.written, 60)}”"] if facet.change else []
    return found if result.has_papers(facet) else [*found, why_no_papers(result, facet)]


def why_no_papers(result: Result, facet: Facet) -> str:
    muted = muted_in(result, [facet])
    return f"{quoted(muted)} muted" if muted else "no paper has this"


def _role(facet: Facet) -> str:
    if not facet.is_author:
        return _ROLES[facet.kind]
    return "Author" if facet.kind == "subject" else f"{_ROLES[facet.kind]} author"


def notices(
    result: Result, filters: Obstacles | None = None, *, with_chips: bool = False
) -> list[str]:
    """Why the result is empty, if it is, and what is odd about the interest text.

    `filters` made up the request's `within`. `with_chips`, it leaves out what those say.
    """
    corpus = result.corpus
    found = [] if len(result.top(1)) else [_why_empty(result, filters or {})]
    for subject in result.query.subjects if len(corpus) else ():
        if subject.is_author or muted_in(result, [subject]):
            continue
        if language := foreign_language(corpus, subject.text):
            papers = " and ".join(corpus.languages[:2])
            found.append(f"Your text is in {language}, but the papers are in {papers}.")
            continue
        is_typed = subject.change != "translated" and subject.standing != "mentioned"
        unknown = unknown_words(subject.keyphrase or subject.text, corpus.usage) if is_typed else {}
        found += [f"No paper has “{w}”. Did you mean “{s}”?" for w, s in unknown.items() if s]
        if not result.has_papers(subject) and (with_chips or " " in subject.text):
            found += [] if with_chips else [f"No paper is on “{subject.name}”."]
        elif hopeless := [f"“{word[:40]}”" for word, meant in unknown.items() if not meant]:
            found.append(f"No paper has {', '.join(hopeless)}.")
    return list(dict.fromkeys(found))


def search_notices(result: Result) -> list[str]:
    """For a search that found nothing."""
    return [
        why_none(result, result.matches, {}) or "No paper matches that search.",
        *notices(result)[1:],
    ]


def has_typing_error(result: Result) -> bool:
    """One that was not corrected."""
    typed = (subject.text for subject in result.query.subjects if not subject.is_author)
    return any(any(unknown_words(text, result.corpus.usage).values()) for text in typed)


def _why_empty(result: Result, filters: Obstacles) -> str:
    has_text = bool(result.request.interest.strip())
    if not len(result.papers):
        return "There are no papers to rank."
    wanted = result.matches if result.matches.any() else np.ones(len(result.papers), bool)
    if kept_out := why_none(result, wanted, filters):
        return kept_out
    if muted := muted_in(result, result.query.subjects):
        return f"No paper matches, since {quoted(muted)} muted; see “What it learned”."
    if result.removed_groups and not result.is_guided:
        return "There is nothing to rank by: the subjects of your likes are removed."
    if result.request.liked or result.request.disliked:
        return f"No paper matches your {'interests' if has_text else 'ratings'}."
    if not has_text:
        return "There is nothing to rank by yet: give some interests or like a paper."
    if not tokens.content_terms(" ".join(subject.text for subject in result.query.subjects)):
        return "Nothing matches: the text names no subject to look for."
    return "No paper matches your interests."

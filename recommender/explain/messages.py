"""Tell a reader what was understood, and what keeps papers off the list."""

from collections.abc import Iterable

import numpy as np

from recommender.arrays import Mask
from recommender.papers import Paper
from recommender.papers.labels import counted, shorten
from recommender.ranking.matching import foreign_language
from recommender.ranking.query.facets import Facet, Kind, without_muted
from recommender.ranking.result import Result
from recommender.text import tokens
from recommender.text.spelling import unknown_words

_ROLES: dict[Kind, str] = {
    "subject": "Subject",
    "refusal": "Not wanted",
    "required": "Required",
    "excluded": "Excluded",
    "filter": "Only",
}


def why_none(result: Result, wanted: Mask) -> str:
    """Say why none of the wanted papers is listed; nothing if there are none, or one is."""
    if not wanted.any() or (wanted & result.listed).any():
        return ""
    if (allowed := wanted & result.text.allowed).any():  # +/- words are part of the wish
        wanted = allowed
    kept_out, left, causes = _causes(result), wanted.copy(), []
    while left.any():  # as few causes as cover them all
        cause = max(kept_out, key=lambda name: (kept_out[name] & left).sum())
        causes.append(cause)
        left &= ~kept_out[cause]
    count, said = int(wanted.sum()), " or ".join(causes)
    if result.request.chosen_from:
        return f"The papers that match are all {said}."
    papers = counted(count, "paper")
    if not wanted.all():
        papers += " that match" if count > 1 else " that matches"
    return f"The {papers} {'are all' if count > 1 else 'is'} {said}."


def why_unranked(result: Result, paper: Paper) -> str:
    """Say why a paper of the collection has no place in the list; nothing if it has one."""
    if (row := result.papers.row_of(paper.id)) is None:
        return "too far down to be ranked"
    if not result.listed[row]:
        return " and ".join(name for name, out in _causes(result).items() if out[row])
    if result.matches[row]:
        return ""
    own = set(tokens.content_terms(paper.text))
    muted = [
        w for w in muted_in(result, result.query.subjects) if own >= {*tokens.content_terms(w)}
    ]
    return f"on no subject, since {quoted(muted)} muted" if muted else "on none of your subjects"


def left_out_as_retracted(result: Result) -> str:
    """Count the papers on the reader's subjects that are not listed because they are retracted."""
    wanted = result.is_on_subject & result.request.passing(len(result.papers)) & result.unrated
    count = int((result.retracted & wanted).sum())
    return f"{counted(count, 'retracted paper')} left out" if count else ""


def muted_in(result: Result, subjects: Iterable[Facet]) -> list[str]:
    """List the muted words and phrases that would find papers for these subjects."""
    texts = [subject.text for subject in subjects]
    known = (
        w for w in result.request.muted if all(map(result.corpus.has, tokens.content_terms(w)))
    )
    return [w for w in known if any(without_muted(text, [w]) != text for text in texts)]


def quoted(words: list[str]) -> str:
    """Quote some words, and add the verb that agrees with their number."""
    return " and ".join(f"“{word}”" for word in words) + (" are" if len(words) > 1 else " is")


def _causes(result: Result) -> dict[str, Mask]:
    """Find the papers that each cause keeps off the list. Every unlisted paper has one."""
    found = {"retracted": result.retracted, "already rated": ~result.unrated}
    for facet, papers in result.text.kept_out.items():
        if facet.kind == "excluded":
            found[f"excluded by “{facet.typed(facet.text)}”"] = papers
        elif facet.kind == "filter":
            found[f"left out by the filter “{facet.name}”"] = papers
        else:
            found[f"without the required “{facet.text}”"] = papers
    return found | dict(result.request.filtered_out)


def understood(result: Result) -> list[str]:
    """Say what was understood: a line for each facet, and one for the sentences that gave none."""
    lines = []
    for facet in result.query.facets if len(result.papers) else ():
        said = "; ".join(_remarks(result, facet))
        lines.append(f"{_role(facet)}: {facet.name}" + (f" ({said})" if said else ""))
    doubtful = [facet for facet in result.query.left_out if facet.kind == "filter"]
    others = (facet for facet in result.query.left_out if facet not in doubtful)
    lines += [f"Not taken as a filter, being in doubt: {facet.name}" for facet in doubtful]
    if lines and (left_out := [facet.typed(facet.written) for facet in others]):
        lines.append(f"Left out: {shorten('; '.join(left_out), 200)}")
    return lines


def _remarks(result: Result, facet: Facet) -> list[str]:
    """Say how a facet came about, and whether it finds anything."""
    if facet.is_removed:
        return ["removed"]
    found = [f"{facet.change} from “{shorten(facet.written, 60)}”"] if facet.change else []
    return found if result.has_papers(facet) else [*found, why_no_papers(result, facet)]


def why_no_papers(result: Result, facet: Facet) -> str:
    if facet.is_idle:
        return "none here, so ignored"
    muted = muted_in(result, [facet])
    return f"{quoted(muted)} muted" if muted else "no paper has this"


def _role(facet: Facet) -> str:
    if not facet.is_author:
        return _ROLES[facet.kind]
    return "Author" if facet.kind == "subject" else f"{_ROLES[facet.kind]} author"


def notices(result: Result, *, with_chips: bool = False) -> list[str]:
    """Say why the result is empty, if it is, and what is odd about the interest text.

    With `with_chips`, it leaves out what those say.
    """
    corpus = result.corpus
    found = [] if len(result.top(1)) else [_why_empty(result)]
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
    """Say why a search found nothing."""
    return [
        why_none(result, result.matches) or "No paper matches that search.",
        *notices(result)[1:],
    ]


def steering_notices(alike: Result, steered: Result) -> list[str]:
    """Say what is odd about the words that steer "More like this", or else why it found nothing."""
    if remarks := notices(steered) if steered.query.subjects else []:
        return remarks
    return [] if len(alike.top(1)) else [why_none(alike, alike.matches) or "No paper is like it."]


def has_typing_error(result: Result) -> bool:
    """Tell whether the text has a typing error that was not corrected."""
    typed = (subject.text for subject in result.query.subjects if not subject.is_author)
    return any(any(unknown_words(text, result.corpus.usage).values()) for text in typed)


def _why_empty(result: Result) -> str:
    has_text = bool(result.request.interest.strip())
    if not len(result.papers):
        return "There are no papers to rank."
    wanted = result.matches if result.matches.any() else np.ones(len(result.papers), bool)
    if kept_out := why_none(result, wanted):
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

"""Find the subjects in a page, among its biography, news and thanks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.keyphrases import Keyphrase, keyphrases, overlap
from recommender.ranking.query.lists import trimmed
from recommender.ranking.query.stance import Span
from recommender.text import tokens
from recommender.text.usage import Usage

_CLAUSE_END = re.compile(
    r"[,;:()|·•]|\b(?:aim|WP) ?\d (?:will \w+|\w+s)\b"
    r"|\s(?:and(?! for| of)|or|&|/|[–—-]|as well as|along with|plus|which|I|we)\s",
    re.I,
)
_BARE = 3  # words, at most, of an item that is asked for by name
_LINKS = {"the", "of", "on", "in"}
_IN_THE_NAME = 0.6  # of the best topicality; weaker phrases of a clause stay out of its name
_MOST = 12  # subjects. A long page mentions more, and each would get a place or two


@dataclass(frozen=True)
class Candidate:
    """A clause that may be a subject."""

    text: str
    name: str
    evidence: float
    column: int  # of its most topical word or phrase
    is_named: bool  # as in "I work on X, Y and Z", which holds whatever the papers say


def candidates(spans: Sequence[Span], usage: Usage, config: RankingConfig) -> Iterator[Candidate]:
    """Those of one sentence."""
    context = config.any_context + _familiarity(", ".join(span.text for span in spans), usage)
    for span in spans:
        is_listing = span.stance == "asked"
        weight = context + (config.asked_for if is_listing else 0)
        for clause in _CLAUSE_END.split(span.text):
            if not (phrases := keyphrases(clause, usage)) or not (item := trimmed(clause)):
                continue
            best = max(phrases, key=lambda phrase: phrase.topicality)
            is_bare = _is_bare(clause)
            is_listing &= (is_bare or best.topicality > 0) and f";{clause}" not in span.text
            is_named = is_listing and is_bare and f"{clause}:" not in span.text
            text, name = clause[phrases[0].start : phrases[-1].end], _name(clause, phrases, best)
            if is_named:
                text = name = item.removeprefix("on ")
            yield Candidate(text, name, weight * best.topicality, best.column, is_named)


def subjects(
    found: Sequence[Candidate], corpus: Corpus, config: RankingConfig, *, is_needed: bool
) -> list[Candidate]:
    """Those with enough evidence; and of any that papers treat as one subject, the clearest."""
    kept, least = [one for one in found if one.is_named], config.least_evidence
    if is_needed and not kept:  # a small collection has little evidence for anything
        least = min(least, max((one.evidence for one in found), default=0) / 2)
    for one in sorted(found, key=lambda candidate: -candidate.evidence):
        if one.evidence > least and not one.is_named and len(kept) < _MOST:
            shared = (overlap(one.column, other.column, corpus) for other in kept)
            if max(shared, default=0) < config.same_papers:
                kept.append(one)
    return kept


def _is_bare(clause: str) -> bool:
    """As "bandits" and "on the design of auctions" are, and "on the side" is not."""
    terms = tokens.terms(clause.strip(" .!?"))
    small = tokens.STOP_WORDS.intersection(terms)
    content = [term for term in terms if term not in small]
    return len(content) <= _BARE and (not small or (len(content) > 1 and small <= _LINKS))


def _name(clause: str, phrases: list[Keyphrase], best: Keyphrase) -> str:
    """The best phrase, with the strong ones near it. One word alone takes any that are near."""
    start, end = best.start, best.end
    least = _IN_THE_NAME * best.topicality if " " in clause[start:end] else 0
    for phrase in sorted(phrases, key=lambda phrase: abs(phrase.start - best.start)):
        between = clause[phrase.end : start] + clause[end : phrase.start]
        if phrase.topicality >= least and len(between.split()) <= 1:
            start, end = min(start, phrase.start), max(end, phrase.end)
    return clause[start:end]


def _familiarity(text: str, usage: Usage) -> float:
    """The share of its two-word phrases that papers use too. Biography has few of those."""
    pairs = [pair for pair in pairwise(tokens.terms(text)) if tokens.STOP_WORDS.isdisjoint(pair)]
    return sum(usage.papers_with(*pair) > 0 for pair in pairs) / (len(pairs) + 1)

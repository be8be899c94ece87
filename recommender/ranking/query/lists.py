"""The items of a list, without the small words around them."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.cues import PERSON
from recommender.ranking.query.keyphrases import strongest, topicality
from recommender.text import tokens

_COMMA = re.compile(r"(?:[,;|·•](?!\d{3})|\s/\s)(?![^()]{0,200}\))")
_AND = re.compile(r" (?:and|or|&|as well as|plus|but also) (?![^()]{0,200}\))", re.I)
SEPARATOR = re.compile(f"{_COMMA.pattern}|{_AND.pattern}", re.I)
_CLAUSE_END = re.compile(rf"{SEPARATOR.pattern}|: | [–—-] ", re.I)
_ANY_SEPARATOR = re.compile(r"[,;:()/?]|\s(?:n?or|and|&|such as|like|including)\s", re.I)

_NEGATION = re.compile(
    r"(?<!^)(?<![,:] )\b(?:not?|never|without|lack\w*|leaves? (?:\w+ )?out|except|unless)\b"
    r"|n['’]t\b",
    re.I,
)
_NARROWING = re.compile(r"\W*(?:specifically|especially|particularly|mainly) (?:in|for|on|with) ")
_PREPOSITION = re.compile(r" (?:for|on|in|with|to|that|which) ")

_LEADING = (
    r"and|n?or|but|also|as well as|for|plus|the|a(?! b\b)|an|any|some|more|just|only|please"
    r"|about|with|of|especially|mainly|mostly|particularly|lately"
    r"|e\.?g\.?|i\.e\.|such as|like|including"
    r"|(?:hi|hello|hey)(?: all| there| everyone)?(?=[,!]|$)"
    r"|these days|currently|not only|besides|a(?:part|side) from"
    r"|in addition to|(?:papers?|anything|things|stuff|work) (?:that (?:\w+ ){1,3})?"
    r"(?:on|about|with|for|related to)"
    r"|(?:my|our) (?:\w+ ){1,2}is to|to (?:understand|know|learn|find)"
    r"|(?:on|in)(?= [^ ]+$| [^ ]+ [^ ]+ )"
)
_TRAILING = (
    r"please|(?:many )?thank(?:s| you)(?: in advance| a lot| \w+ much)?|too|either|any ?more|at all"
    r"|etc|so on|(?:that|this) (?:kind|sort) of (?:thing|stuff)|(?:things|stuff) like that"
    r"|at the moment|papers?|stuff|ones|and|or|but|would|now|yes|for"
    r"|(?:interest|fascinate|excite|intrigue)s? me"
)
_FILLER = re.compile(
    rf"^(?:[\s,;:.!?)|·•/&–—-]|(?:{_LEADING})(?=[\s,:!]|$))+"
    rf"|(?:[\s,;:.!(–—]| -|[:;]-?\)|(?<!\S)(?:{_TRAILING})\b){{1,30}}$",
    re.I,
)
_CLEAR = 0.04  # the topicality from which the papers know a phrase as a subject
_BARE = 4  # terms, at most, of an item that is asked for by name
_LINKS = {"the", "of", "on", "in", "for"}


def wanted_items(text: str, corpus: Corpus, config: RankingConfig) -> list[str]:
    """Part a typed list. An "and" parts two subjects, but not "image and video generation"."""
    label, _, listed = text.partition(": ")
    if listed and is_known_subject(label, corpus):
        return [f"{trimmed(label)}: {item}" for item in _items(listed, corpus, config)]
    return _items(text, corpus, config)


def _items(text: str, corpus: Corpus, config: RankingConfig) -> list[str]:
    found, cuts = [], (at for piece, at in _pieces(text, _COMMA) if not _NARROWING.match(piece))
    parts = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    for part in parts:
        start, is_open = 0, False
        for (first, _), (second, at) in pairwise(_pieces(part, _AND)):
            is_open |= len(parts) == 1 and bool(_PREPOSITION.search(trimmed(first)))
            is_between = "between" in first or "both" in first
            if not (is_open or is_between) and _are_apart(first, second, corpus, config):
                found.append(part[start:at])
                start = at
        found.append(part[start:])
    return list(filter(None, map(trimmed, found)))


def clauses(text: str, corpus: Corpus, config: RankingConfig, *, is_asked: bool) -> list[str]:
    """Part prose into the subjects that it lists. Other words stay with the one before them."""
    starts, latest, is_listing = [0], "", is_asked
    for piece, at in _pieces(text, _CLAUSE_END):
        if not (item := trimmed(piece)):
            continue
        is_listing &= is_bare(item) or is_known_subject(item, corpus)
        is_long = len(tokens.content_terms(item)) >= config.self_contained
        is_dull = (
            " " not in item and corpus.usage.papers_with(*tokens.terms(item)[:1]) > len(corpus) / 8
        )
        if (
            (is_listing and not is_dull)
            or is_long
            or PERSON.match(item)
            or is_known_subject(item, corpus)
        ):
            if latest and not _are_one(latest, item, corpus, config):
                starts.append(at)
            latest = item
    found = (trimmed(text[start:end]) for start, end in pairwise([*starts, len(text)]))
    return [clause.removeprefix("on ") for clause in found if clause]


def _pieces(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, int]]:
    """Yield what stands between the separators, with where the separator before it starts."""
    start = at = 0
    for found in separator.finditer(text):
        yield text[start : found.start()], at
        at, start = found.span()
    yield text[start:], at


def is_known_subject(text: str, corpus: Corpus) -> bool:
    """Tell whether text has a word or a phrase that papers are about."""
    return topicality(text, corpus.usage) >= _CLEAR


def is_bare(item: str) -> bool:
    """Tell whether an item is only a name, as "bandits" and "design of auctions" are."""
    terms = tokens.terms(item)
    small = tokens.STOP_WORDS.intersection(terms)
    is_short = sum(term not in small for term in terms) <= _BARE
    return is_short and small <= _LINKS and not PERSON.search(item)


def refused_items(text: str) -> tuple[list[str], bool]:
    """List the things that a refusal names, and say whether it also describes some at length.

    "Papers that do not use transformers" names none, since it turns their meaning around.
    """
    if _NEGATION.search(text):
        return [], True
    items = list(filter(None, map(trimmed, _ANY_SEPARATOR.split(text))))
    short = (item for item in items if len(tokens.content_terms(item)) <= _BARE)
    named = [item for item in short if not item.startswith("not ")]
    return named, named != items


def trimmed(item: str) -> str:
    """Trim a list's item to what it names, which may be nothing."""
    text = " ".join(_FILLER.sub("", item).split())
    return text if tokens.content_terms(text) else ""


def _are_apart(first: str, second: str, corpus: Corpus, config: RankingConfig) -> bool:
    """Tell whether the words on either side of a typed "and" are two subjects."""
    first, second = trimmed(first), trimmed(second)
    left, right = tokens.content_terms(first), tokens.content_terms(second)
    if not left or not right or _are_one(first, second, corpus, config):
        return False
    has_no_grammar = tokens.terms(f"{first} {second}") == left + right
    known = sum(is_known_subject(side, corpus) for side in (first, second))
    is_unknown = not all(map(corpus.has, left + right))
    return known == 2 or (
        has_no_grammar and (known == 1 or min(len(left), len(right)) > 1 or is_unknown)
    )


def _are_one(first: str, second: str, corpus: Corpus, config: RankingConfig) -> bool:
    """Tell whether two sides share a word ("image and video generation"), or most papers."""
    usage = corpus.usage
    left, right = tokens.content_terms(first), tokens.content_terms(second)
    if len(left) == 1 and any(usage.papers_with(left[0], head) for head in right[1:]):
        return True
    if len(right) == 1 and any(usage.papers_with(word, right[0]) > 1 for word in left[:-1]):
        return True
    columns = strongest(first, usage), strongest(second, usage)
    if not all(columns) or max(map(usage.topicality, columns)) < _CLEAR:
        return False
    rare, common = sorted(map(corpus.with_column, columns), key=np.count_nonzero)
    return bool(common[rare].mean() - common.mean() >= config.same_papers)

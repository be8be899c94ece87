"""The items of a list, without the small words around them."""

import re
from itertools import islice

from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.keyphrases import overlap, strongest
from recommender.text import tokens

_COMMA = re.compile(r"(?:[,;|·•](?!\d{3})|\s/\s)(?![^()]{0,200}\))")
_AND = re.compile(r" (?:and|or|&|as well as|plus|but also) (?![^()]{0,200}\))", re.I)
SEPARATOR = re.compile(f"{_COMMA.pattern}|{_AND.pattern}", re.I)
_ANY_SEPARATOR = re.compile(r"[,;()/?]|\s(?:n?or|and|&|such as|like|including)\s", re.I)

_PREPOSITION = re.compile(r" (?:for|on|in|with|to) ")

_LEADING = (
    r"and|n?or|but|also|for|plus|the|a(?! b\b)|an|any|some|more|just|only|please|about|with|of"
    r"|especially|mainly|mostly|particularly|lately|e\.?g\.?|i\.e\.|such as|like|including"
    r"|(?:hi|hello)(?=[,!])|these days|currently|not only|besides|a(?:part|side) from"
    r"|in addition to|(?:papers?|anything|things|stuff|work) (?:that (?:\w+ ){1,3})?"
    r"(?:on|about|with|for|related to)"
    r"|(?:on|in)(?= [^ ]+$| [^ ]+ [^ ]+ )"
)
_TRAILING = (
    r"please|(?:many )?thank(?:s| you)(?: in advance| a lot| \w+ much)?|too|either|any ?more|at all"
    r"|etc|so on|(?:that|this) (?:kind|sort) of (?:thing|stuff)|(?:things|stuff) like that"
    r"|at the moment|papers?|stuff|ones|and|or|but|would|now|yes"
)
_FILLER = re.compile(
    rf"^(?:[\s,;:.!?)–—-]|(?:{_LEADING})(?=[\s,:!]))+"
    rf"|(?:[\s,;:.!(–—]| -|(?<!\S)(?:{_TRAILING})\b){{1,30}}$",
    re.I,
)
_MOST_JOINED = 20  # items with "and" between each, so that no text takes long
_CLEAR = 0.04  # the topicality from which the papers know a phrase as a subject


def wanted_items(text: str, corpus: Corpus, config: RankingConfig) -> list[str]:
    """An "and" parts two subjects, but not "image and video generation"."""
    label, _, listed = text.partition(": ")
    if listed and (phrase := strongest(label, corpus.usage)) and phrase.topicality >= _CLEAR:
        return [f"{trimmed(label)}: {item}" for item in wanted_items(listed, corpus, config)]
    found, parts = [], _COMMA.split(text)
    for part in parts:
        start = 0
        for conjunction in islice(_AND.finditer(part), _MOST_JOINED):
            first, rest = part[start : conjunction.start()], part[conjunction.end() :]
            second = _AND.split(rest, maxsplit=1)[0]
            is_open = len(parts) == 1 and _PREPOSITION.search(trimmed(first))  # "drugs for X and Y"
            if not is_open and _are_apart(trimmed(first), trimmed(second), corpus, config):
                found.append(first)
                start = conjunction.end()
        found.append(part[start:])
    return list(filter(None, map(trimmed, found)))


def refused_items(text: str) -> list[str]:
    """Each is refused by itself, and so are the examples in brackets."""
    return list(filter(None, map(trimmed, _ANY_SEPARATOR.split(text))))


def trimmed(item: str) -> str:
    """Nothing, if it names nothing."""
    text = " ".join(_FILLER.sub("", item).split())
    return text if tokens.content_terms(text) else ""


def _are_apart(first: str, second: str, corpus: Corpus, config: RankingConfig) -> bool:
    usage = corpus.usage
    left, right = tokens.content_terms(first), tokens.content_terms(second)
    if not left or not right or re.search(r"\b(?:between|both)\b", first):
        return False
    if len(left) == 1 and any(usage.papers_with(left[0], head) for head in right[1:]):
        return False
    if len(right) == 1 and any(usage.papers_with(word, right[0]) > 1 for word in left[:-1]):
        return False
    a, b = strongest(first, usage), strongest(second, usage)
    is_bare = tokens.terms(f"{first} {second}") == left + right
    if a and b and sum(p.topicality >= _CLEAR for p in (a, b)) >= (1 if is_bare else 2):
        return overlap(a.column, b.column, corpus) < config.same_papers
    is_unknown = not all(map(usage.papers_with, left + right))
    return is_bare and (min(len(left), len(right)) > 1 or is_unknown)

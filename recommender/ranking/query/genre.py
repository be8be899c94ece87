"""What kind of text it is: an abstract, a page about a person, a statement or a list."""

import re
from collections import Counter

from recommender.ranking.query import lists
from recommender.ranking.query.cues import FINITE_VERB, OF_A_PAPER, OF_A_PROJECT, PERSON
from recommender.ranking.query.keyphrases import strongest
from recommender.ranking.query.layout import sentences
from recommender.text import tokens
from recommender.text.usage import Usage

_FURNITURE = re.compile(r" [|·@] |©|\b20\d\d\b|^\w[\w ]{2,20}:\s", re.M)
_QUESTION = re.compile(
    r"(?:(?:\w+ )?what|how|why|which|when|where|who|can|could|is|are|does|has)\b|.*\?$", re.I
)
_ADDRESS = re.compile(r"\b(?:we|our|your?|they|interests?)\b", re.I)
_PAGE = 25  # words, at least
_ITEM = 6  # terms, at most
_CLEAR = 0.1  # the topicality of an undoubted subject
_COHESIVE = 0.15  # an abstract typically has 0.35, and a statement of interests 0.05


def is_abstract(passage: str, usage: Usage, *, is_alone: bool) -> bool:
    """Or other prose on one subject. Among other paragraphs, the papers must know that subject."""
    parts = list(filter(lists.trimmed, sentences(passage)))
    if len(parts) < 2 or not any(map(is_statement, parts)):
        return False
    persons, length = len(PERSON.findall(passage)), len(passage.split())
    if OF_A_PAPER.search(passage):
        return persons <= 1 + len(re.findall(r"\bI (?:argue|show|propose|review)", passage))
    claims = " ".join(part for part in parts if not _QUESTION.match(part))
    if persons > length / 100 or OF_A_PROJECT.search(claims):
        return False
    if not is_alone and not ((phrase := strongest(passage, usage)) and phrase.topicality > _CLEAR):
        return False
    if "?" in passage or _QUESTION.match(passage):
        return True
    return _cohesion(parts) >= _COHESIVE or _is_impersonal(parts)


def _is_impersonal(parts: list[str]) -> bool:
    """As in older abstracts, where systems "are compared" and costs "are given"."""
    has_verbs = sum(bool(FINITE_VERB.search(part)) for part in parts) > len(parts) / 2
    return has_verbs and not any(_ADDRESS.search(part) or PERSON.search(part) for part in parts)


def _cohesion(parts: list[str]) -> float:
    """The share of terms that another sentence has too. One such pair is chance."""
    uses = Counter(term for part in parts for term in set(tokens.content_terms(part)))
    return (sum(count for count in uses.values() if count > 1) - 2) / max(1, uses.total())


def is_title_of(line: str, abstract: str) -> bool:
    terms = set(tokens.content_terms(line))
    is_shared = len(terms & set(tokens.content_terms(abstract))) > len(terms) / 2
    return len(terms) > 2 and not line.islower() and is_shared


def is_page(passages: list[str], *, is_translated: bool = False) -> bool:
    """Whether it says more than what the reader wants, as a home page or a CV does."""
    text = "\n".join(passages)
    if is_translated and "; " in text:  # which has no small words, and so is short
        return bool(PERSON.search(text)) or any(map(is_statement, passages))
    if len(text.split()) < _PAGE:
        return False
    is_prose = any(len(sentences(passage)) > 1 for passage in passages)
    return is_prose or bool(PERSON.search(text)) or len(_FURNITURE.findall(text)) > 1


def is_statement(text: str) -> bool:
    """A claim, a question or a title, whose commas make no list."""
    parts = [tokens.terms(part.strip(" .")) for part in lists.SEPARATOR.split(text)]
    if any(len(set(terms) - tokens.STOP_WORDS) > _ITEM for terms in parts):
        return True
    has_grammar = any(len(t) > _ITEM / 2 or not tokens.STOP_WORDS.isdisjoint(t) for t in parts)
    has_subtitle = re.search(r"\w: [A-Z]\w* \w", text)
    is_sentence = (text.endswith(".") and has_grammar) or FINITE_VERB.search(text)
    return bool(is_sentence or has_subtitle or _QUESTION.match(text))

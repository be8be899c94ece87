"""What kind of text it is: an abstract, a question, a page about a person, or a list."""

import re
from collections import Counter

from recommender.ranking.corpus import Corpus
from recommender.ranking.query import lists
from recommender.ranking.query.cues import FINITE_VERB, OF_A_PAPER, OF_A_PROJECT, PERSON
from recommender.ranking.query.layout import sentences
from recommender.text import tokens

_FURNITURE = re.compile(r" [|·@] |©|\b20\d\d\b|^\w[\w ]{2,20}:\s", re.M)
_QUESTION = re.compile(
    r"(?:(?:\w+ )?what|how|why|which|when|where|who|can|could|is|are|does|has)\b|.*\?$", re.I
)
_ASKS = re.compile(r"\?.?$|^(?:what|how|why|which) (?:is|are|do|does|can|should)\b", re.I)
_OF_A_HOME_PAGE = re.compile(r" \| |©|\b(?:my|our) (?:\w+ )?(?:research|lab|group)\b", re.I)
_ADDRESS = re.compile(r"\b(?:we|our|your?|they|interests?)\b", re.I)
_PAGE = 25  # words, at least
_ITEM = 6  # terms, at most
_QUESTION_PARAGRAPHS = 8  # at most
_COHESIVE = 0.15  # an abstract typically has 0.35, and a statement of interests 0.05


def is_abstract(passage: str) -> bool:
    """Tell whether a passage is an abstract, or other impersonal prose on one subject."""
    parts = list(filter(lists.trimmed, sentences(passage)))
    if len(parts) < 2 or not any(map(is_statement, parts)):
        return False
    persons, length = len(PERSON.findall(passage)), len(passage.split())
    if OF_A_PAPER.search(passage):
        return persons <= 1 + len(re.findall(r"\bI (?:argue|show|propose|review)", passage))
    claims = " ".join(part for part in parts if not _QUESTION.match(part))
    if persons > length / 100 or OF_A_PROJECT.search(claims):
        return False
    if "?" in passage or _QUESTION.match(passage):
        return True
    return _cohesion(parts) >= _COHESIVE or _is_impersonal(parts)


def questions(passages: list[str]) -> list[str]:
    return [part for passage in passages for part in sentences(passage) if _ASKS.search(part)]


def is_question(passages: list[str], corpus: Corpus) -> bool:
    """Tell whether all of the text is one question, with whatever leads up to it."""
    telling = [passage for passage in passages if len(tokens.content_terms(passage)) > 1]
    parts = [part for passage in telling for part in sentences(passage)]
    asking = questions(passages)
    others = set(parts) - set(asking)
    is_a_list = len(parts) == len(telling) and not others  # of one question, or one on each line
    if not asking or is_a_list or len(telling) > _QUESTION_PARAGRAPHS:
        return False
    body = " ".join(telling[1:])
    is_prose = all(is_statement(passage) or is_title_of(passage, body) for passage in telling)
    if not is_prose or _OF_A_HOME_PAGE.search("\n".join(passages)):
        return False
    # "Shall we talk on Thursday?" is not what the rest of a letter is about.
    asked, told = " ".join(asking), set(tokens.content_terms(" ".join(others)))
    is_echoed = not told or not told.isdisjoint(tokens.content_terms(asked))
    return is_echoed or lists.is_known_subject(asked, corpus) or _cohesion(parts) >= _COHESIVE


def _is_impersonal(parts: list[str]) -> bool:
    """Recognise older abstracts, where systems "are compared" and costs "are given"."""
    has_verbs = sum(bool(FINITE_VERB.search(part)) for part in parts) > len(parts) / 2
    return has_verbs and not any(_ADDRESS.search(part) or PERSON.search(part) for part in parts)


def _cohesion(parts: list[str]) -> float:
    """Measure the share of terms that another sentence has too. One such pair is chance."""
    uses = Counter(term for part in parts for term in set(tokens.content_terms(part)))
    return (sum(count for count in uses.values() if count > 1) - 2) / max(1, uses.total())


def is_title_of(line: str, abstract: str) -> bool:
    terms = set(tokens.content_terms(line))
    is_shared = len(terms & set(tokens.content_terms(abstract))) > len(terms) / 2
    return len(terms) > 2 and not line.islower() and is_shared


def is_front_page(lines: list[str]) -> bool:
    """Tell whether the lines above the word "Abstract" are a title and its byline."""
    return len(lines) > 1 and not any(line.islower() or PERSON.search(line) for line in lines)


def is_page(passages: list[str], *, is_translated: bool = False) -> bool:
    """Tell whether text says more than what the reader wants, as a home page or a CV does."""
    text = "\n".join(passages)
    if is_translated and "; " in text:  # which has no small words, and so is short
        return bool(PERSON.search(text)) or any(map(is_statement, passages))
    if len(text.split()) < _PAGE:
        return False
    is_prose = any(len(sentences(passage)) > 1 for passage in passages)
    is_prose |= len(passages) > 1 and any(map(is_statement, passages))
    return is_prose or bool(PERSON.search(text)) or len(_FURNITURE.findall(text)) > 1


def is_statement(text: str) -> bool:
    """Recognise a claim, a question or a title, whose commas make no list."""
    parts = [tokens.terms(part.strip(" .")) for part in lists.SEPARATOR.split(text)]
    if any(len(set(terms) - tokens.STOP_WORDS) > _ITEM for terms in parts):
        return True
    has_grammar = any(len(t) > _ITEM / 2 or not tokens.STOP_WORDS.isdisjoint(t) for t in parts)
    has_subtitle = re.search(r"\w: [A-Z]\w* \w", text)
    is_sentence = (text.endswith(".") and has_grammar) or FINITE_VERB.search(text)
    return bool(is_sentence or has_subtitle or _QUESTION.match(text))

"""Authors' names in interest text."""

import re
from collections.abc import Iterator
from functools import cache

from recommender.papers.lists import Papers
from recommender.text import tokens
from recommender.text.vocabulary import Usage

_WORD = re.compile(r"[^\W\d_]+(?:\.?[-'’](?!s\b)[^\W\d_]+)*\.?")
_BEFORE = r"(?:\b(?:(?:papers?|work|anything) )?(?:by|from|of) )?(?:\b(?:prof(?:essor)?|dr)\.? )?"
_AFTER = r"(?:['’]s(?: (?:\w+ )?(?:papers|work|research|group|lab))?| et al\.?)?(?: on| about)?"
_LONGEST, _TERSE = 4, 6  # words in a name; words of a text that is not expected to have capitals


def take_names(text: str, papers: Papers, usage: Usage) -> tuple[list[str], str]:
    """Take the collection's authors' names out of a text, and return them and the rest."""
    if _is_surname(alone := text.strip(" .,;"), papers, usage):
        return [alone], ""
    names = list(dict.fromkeys(_full_names(text, papers, usage)))
    for name in names:
        text = re.sub(_BEFORE + re.escape(name) + _AFTER, ",", text, flags=re.I)
    return names, text


def _is_surname(text: str, papers: Papers, usage: Usage) -> bool:
    """Tell whether text is a surname, alone or as in "Li, Yang" and "van der Schaar"."""
    words = _WORD.findall(text)
    if not 0 < len(words) <= _LONGEST or (len(words) > 1 and _is_phrase(words, usage)):
        return False
    in_texts = min(map(usage.papers_with, tokens.content_terms(text)), default=0)
    if in_texts and text.islower() and all(_is_word(word, usage) for word in words):
        return False
    return len(papers.by_author(text)) > (in_texts if len(words) == 1 else 0)


def _is_word(word: str, usage: Usage) -> bool:
    """Tell a word from a name: papers write "song" in lower case, and "Bengio" with a capital."""
    column = usage.vocabulary.forms.get(word)
    return column is not None and not usage.vocabulary.spellings[column].istitle()


def _is_phrase(words: list[str], usage: Usage) -> bool:
    return usage.papers_with(*tokens.terms(" ".join(words).replace(".", ""))[-2:]) > 1


def _full_names(text: str, papers: Papers, usage: Usage) -> Iterator[str]:
    words, first, papers_by = list(_WORD.finditer(text)), 0, cache(papers.by_author)
    could_end = [len(words) <= _TERSE or word[0][0].isupper() for word in words]
    while first < len(words):
        for last in range(min(first + _LONGEST, len(words)) - 1, first, -1):
            if not (could_end[first] and could_end[last]):
                continue
            name = text[words[first].start() : words[last].end()].rstrip(".")
            parts = name.split()
            is_plain = len(parts) == last - first + 1 and re.fullmatch(r"[^,;:()\d]+", name)
            is_article = len(parts[0]) == 1 and not (name[0] + parts[-1][0]).isupper()
            if is_plain and not is_article and not _is_phrase(parts, usage) and papers_by(name):
                yield name
                first = last
                break
        first += 1

"""Words and phrases that are to count for nothing."""

from collections.abc import Sequence

from recommender.text import tokens


def without(text: str, muted: Sequence[str]) -> str:
    """The text with gaps for muted words, which must not act through its embedding either."""
    for unwanted in filter(None, map(tokens.terms, muted)):
        located = tokens.located_terms(text)
        terms = [term for _, _, term in located]
        for first in range(len(terms)):
            if terms[first : first + len(unwanted)] == unwanted:
                start, end = located[first][0], located[first + len(unwanted) - 1][1]
                text = text[:start] + ",".ljust(end - start) + text[end:]
    return text


def with_their_words(muted: Sequence[str], text: str) -> list[str]:
    """A muted phrase takes its words with it, but for those that the text also uses elsewhere."""
    still_wanted = {*tokens.terms(without(text, muted)), *tokens.STOP_WORDS} if muted else set()
    words = (word for phrase in muted for word in tokens.words(phrase))
    return [*muted, *(word for word in words if tokens.term(word) not in still_wanted)]

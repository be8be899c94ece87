"""What a text was understood to ask for, and the words that are to count for nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from recommender.arrays import Mask
from recommender.papers import kinds
from recommender.papers.labels import shorten
from recommender.papers.lists import Papers
from recommender.text import tokens

Kind = Literal["subject", "refusal", "required", "excluded", "filter"]

# How sure the wording makes it that a passage is wanted. The papers settle the rest.
Standing = Literal[
    "stated",  # typed by itself or confirmed, and so of full weight
    "asked",  # an item of an outline, or what follows "I work on": always a subject
    "mentioned",  # a subject if papers are on it
    "background",  # "a postdoc in climate science": it tells what the other words mean
    "doubted",  # it may be a refusal, and is a subject only where nothing else is
    "aside",  # a hobby or a name: it counts for nothing
]

# Between the key of a reworded facet and that of one of its several parts. No passage has it.
PART_OF = "\n"
_SIGNS: dict[Kind, str] = {
    "subject": "",
    "refusal": "not ",
    "required": "+",
    "excluded": "-",
    "filter": "only ",
}
_NAME_LENGTH = 48
_MOST_TERMS, _MOST_SIBLINGS = 5, 12
_CROSSING = re.compile(r" (?:applied to|for|in|on|with|using|via|meets?) ")


@dataclass(frozen=True)
class Facet:
    """One thing that was read: a chip on the page. A refusal only lowers papers."""

    kind: Kind
    text: str  # what is looked for; for a filter, a kind of paper or an institution
    written: str  # the reader's own words for it
    change: Literal["", "corrected", "translated", "reworded"] = ""  # from those to the text
    standing: Standing = "stated"
    is_author: bool = False
    is_institution: bool = False
    is_idle: bool = False  # a filter that no paper of the collection passes, and that is ignored
    is_removed: bool = False
    is_item: bool = False  # of an outline, and so never part of another subject
    keyphrase: str = ""  # names a long passage
    passage: str = ""  # the sentence or the item that it was read from
    line: str = ""  # where it was typed; the subjects of one line split that line's share
    edit: str = ""  # its key, where an edit put it in another facet's place

    @property
    def name(self) -> str:
        if self.kind == "filter":
            return f"from {self.text}" if self.is_institution else kinds.NAMES[self.text]
        words = self.keyphrase or (self.text if self.change else self.written)
        return shorten(words, _NAME_LENGTH)

    @property
    def key(self) -> str:
        """Its id, under which thumbs and edits are stored: all of its words, as they were typed."""
        return self.edit or self.typed(self.written)

    @property
    def origin(self) -> str:
        """Give the key of the facet that it is a part of after a rewording, or else its own."""
        return self.key.partition(PART_OF)[0]

    @property
    def is_typed(self) -> bool:
        """Whether it is an item of a line of keywords."""
        return self.standing == "stated" and bool(self.line)

    @property
    def sides(self) -> list["Facet"]:
        """Part "RL applied to chemistry" in two, since a paper has to be on both."""
        if self.standing != "stated":
            return []
        if " AND " in self.text:
            sides = self.text.split(" AND ")
            is_crossing = len(sides) <= _MOST_TERMS and all(map(tokens.content_terms, sides))
        else:  # a longer text, or one with grammar, is a single description
            terms = tokens.terms(" ".join(sides := _CROSSING.split(self.text)))
            is_plain = len(terms) <= _MOST_TERMS and tokens.STOP_WORDS.isdisjoint(terms)
            is_crossing = len(sides) == 2 and is_plain
        return [replace(self, text=side) for side in sides] if is_crossing else []

    def passing(self, papers: Papers) -> Mask:
        """Find the papers that pass a filter."""
        return (
            papers.from_institution(self.text)
            if self.is_institution
            else papers.of_kind([self.text])
        )

    def typed(self, words: str) -> str:
        """Write words as one would type them to ask for a facet of this kind."""
        is_phrase = self.kind in ("required", "excluded") and " " in words
        return _SIGNS[self.kind] + (f'"{words}"' if is_phrase else words)


@dataclass(frozen=True)
class Edit:
    """The reader's change to a facet. The text that it was read from stays as it is."""

    key: str
    wording: str = ""  # nothing removes the facet, and its own key confirms it

    def outlasts(self, old: str, new: str) -> bool:
        """Tell whether the new text still has a sentence that the facet may have been read from."""
        written = self.key.partition(PART_OF)[0].removeprefix(_SIGNS["refusal"])
        words = set(re.findall(r"\w+", written.lower()))
        parts = (part.strip() for part in re.split(r"\n|[.!?](?:\s|$)|。", old))
        holding = [part for part in parts if any(word in part.lower() for word in words)]
        most = max(holding, key=lambda part: sum(w in part.lower() for w in words), default=old)
        return most in new


@dataclass(frozen=True)
class Query:
    facets: tuple[Facet, ...] = ()
    left_out: tuple[Facet, ...] = ()  # passages that are no subjects, the likeliest first
    withdrawn: tuple[Facet, ...] = ()  # subjects as they were before a removal or a rewording
    muted: tuple[str, ...] = ()  # words and phrases that count for nothing

    def of_kind(self, kind: Kind) -> list[Facet]:
        return [facet for facet in self.facets if facet.kind == kind and not facet.is_removed]

    @property
    def subjects(self) -> list[Facet]:
        return self.of_kind("subject")

    @property
    def constraints(self) -> list[Facet]:
        """List the facets that keep papers off the list."""
        filters = [facet for facet in self.of_kind("filter") if not facet.is_idle]
        return [*self.of_kind("required"), *self.of_kind("excluded"), *filters]

    def siblings(self, subject: Facet) -> list[str]:
        """List the other items of a subject's line, if it is short, and the required words."""
        line = [f for f in self.subjects if f.is_typed and f.line == subject.line]
        is_close = subject.is_typed and len(line) <= _MOST_SIBLINGS
        others = (*(line if is_close else ()), *self.of_kind("required"))
        return [facet.text for facet in others if facet.key != subject.key and not facet.is_author]


def wanted_terms(subjects: Iterable[Facet]) -> set[str]:
    texts = (subject.text for subject in subjects if subject.standing != "doubted")
    return {term for text in texts for term in tokens.content_terms(text)}


def holds(text: str, words: str) -> bool:
    """Tell whether the text has these words in a row, in any of their forms."""
    return bool(wanted := _spaced_terms(words).strip()) and f" {wanted} " in _spaced_terms(text)


@lru_cache(maxsize=16)  # a long passage is searched for one phrase after another
def _spaced_terms(text: str) -> str:
    return " ".join(["", *filter(None, tokens.terms(text)), ""])


def without_muted(text: str, muted: Sequence[str]) -> str:
    """Leave gaps for muted words, which must not act through the text's embedding either."""
    for unwanted in filter(None, map(tokens.terms, muted)):
        located = tokens.located_terms(text)
        terms = [term for _, _, term in located]
        for first in range(len(terms)):
            if terms[first : first + len(unwanted)] == unwanted:
                start, end = located[first][0], located[first + len(unwanted) - 1][1]
                text = text[:start] + ",".ljust(end - start) + text[end:]
    return text


def with_their_words(muted: Sequence[str], text: str) -> list[str]:
    """Add the words of muted phrases, but for those that the text also uses elsewhere."""
    still_wanted = (
        {*tokens.terms(without_muted(text, muted)), *tokens.STOP_WORDS} if muted else set()
    )
    words = (word for phrase in muted for word in tokens.words(phrase))
    return [*muted, *(word for word in words if tokens.term(word) not in still_wanted)]

"""Wishes for a kind of paper or an institution, as in "oral papers on diffusion from MIT".

A misread filter would cost the whole list. So only a plain wish about all of it filters, and any
other is offered as a suggestion.
"""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import islice

from recommender.papers.lists import Papers
from recommender.ranking.query import cues, genre, layout
from recommender.ranking.query.facets import Facet
from recommender.ranking.query.wish_words import (
    HEDGE,
    NEVER_SUBJECTS,
    Clause,
    Mention,
    mentions,
    names_subject,
)

_CLAUSE = re.compile(r"(?:[^\n,;.:!?()，。；：、！？（）]|\.(?=\w))+")
_SENTENCE_END = re.compile(r"[\n;!?。；！？]|(?<!e\.g)\.(?!\w)")
_ONLY = re.compile(r"\b(?:only|just|must)\b|[只仅僅]|必[须須]", re.I)
_REQUEST = re.compile(
    r"\b(?:I|we)(?:['’]\w+)? (?:\w+ ){0,2}(?:want|need|prefer|like|read|looking|interested)\b"
    r"|\b(?:show|give|find|send) me|我们?[只仅僅]?[想要看需关關]|[给給]我",
    re.I,
)
_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b|我")
_YEAR = re.compile(r"\b20\d\d\b")
# "… and anything on diffusion" asks for other papers.
_OTHER_PAPERS = re.compile(r"(?:,| and | or | plus )[^,]*\b(?:on|about|for)\b", re.I)
_NEGATION = re.compile(r"n['’]t\b|\b(?:no|not|non|never)\b|[不别別没沒除]|[无無](?=代|综)", re.I)
_NEGATIVE_CUES = ("refusal", "late_refusal", "doubt", "negation")
_LONGEST_CLAUSE, _MOST_WISHES = 500, 30  # past these, it is no request but pasted text
_GAP = "\0"  # stands for each letter of a wish, so that the others keep their places


def take_wishes(text: str, papers: Papers, confirmed: Container[str]) -> tuple[str, list[Facet]]:
    """Read a text's wishes, and return the text without their words.

    A doubtful wish is "doubted" unless its key is `confirmed`. If it may be a subject, it stays.
    """
    clauses = (clause for clause in _CLAUSE.finditer(text) if len(clause[0]) <= _LONGEST_CLAUSE)
    found = list(islice(mentions(clauses, papers), _MOST_WISHES + 1))
    if not 0 < len(found) <= _MOST_WISHES:
        return text, []
    wishes = _Wishes(text, [mention for _, mention in found])
    facets: dict[str, Facet] = {}
    taken = []
    for clause, mention in found:
        if not wishes.is_asked(clause, mention):
            continue
        # A profile ranks every collection, and one that has no orals is not to be emptied.
        is_idle = not mention.facet.passing(papers).any()
        facet = replace(mention.facet, passage=wishes.sentence(clause).strip(), is_idle=is_idle)
        if is_plain := wishes.is_plain(clause, mention, facet) or facet.key in confirmed:
            facets[facet.text] = facet
        elif not is_idle:
            facets.setdefault(facet.text, replace(facet, standing="doubted"))
        if is_plain or (mention.is_evident and not wishes.may_be_subject(clause, facet)):
            taken.append(mention)
    return _without(text, taken), list(facets.values())


class _Wishes:
    """Judges each possible wish of one text by what stands around it."""

    def __init__(self, text: str, every: list[Mention]) -> None:
        self._text, self._every, self._rest = text, every, _with_gaps(text, every)
        self._passages = [passage.text for passage in layout.passages(text)]
        self._is_page = genre.is_page(self._passages) or any(map(genre.is_abstract, self._passages))

    def sentence(self, clause: Clause) -> str:
        start = max(
            (e.end() for e in _SENTENCE_END.finditer(self._text, 0, clause.start())), default=0
        )
        return self._text[start : self._sentence_end(clause)]

    def is_asked(self, clause: Clause, mention: Mention) -> bool:
        """Tell a wish from a refusal, and from a home page's "I had two oral papers"."""
        written, is_only = mention.facet.written, bool(_ONLY.search(clause[0]))
        is_told = self._is_page or _PERSON.search(clause[0])
        if is_told and not (_REQUEST.search(clause[0]) or (is_only and self._is_alone(clause))):
            return False
        # A heading such as "Avoid:" leads each passage under it.
        passage = next((p for p in self._passages if written in p), "").partition(written)[0]
        leading = f"{passage.rpartition(': ')[0]}: {self.sentence(clause).partition(written)[0]}"
        return not _is_negative(clause[0]) and (is_only or not _is_negative(leading))

    def is_plain(self, clause: Clause, mention: Mention, facet: Facet) -> bool:
        """Tell whether a wish is beyond doubt, and about the whole list."""
        is_queried = re.match(r"[?？]\W*\w", self._text[clause.end() :])
        if is_queried or HEDGE.search(self.sentence(clause)):
            return False
        if not self._is_alone(clause):
            return mention.is_evident and not self._is_page and self._reaches_all(clause, mention)
        if _ONLY.search(clause[0]):
            return mention.is_evident or not facet.is_idle
        # As in a list of publications: "Fast bandits, ICML 2024 (Oral)".
        if _YEAR.search(self._text) or self._is_on_one_line_of_several(clause):
            return False
        is_all = not (self.may_be_subject(clause, facet) and _asks_for_subject(self._rest))
        return mention.is_evident and is_all

    def may_be_subject(self, clause: Clause, wish: Facet) -> bool:
        """Tell whether a wish may be one more item of a list: "agents, position papers"."""
        return self._is_alone(clause) and not (wish.is_institution or wish.text in NEVER_SUBJECTS)

    def _is_alone(self, clause: Clause) -> bool:
        return not names_subject(self._rest[slice(*clause.span())])

    def _is_on_one_line_of_several(self, clause: Clause) -> bool:
        asking = list(map(_asks_for_subject, self._rest.split("\n")))
        return asking[self._text.count("\n", 0, clause.start())] and sum(asking) > 1

    def _sentence_end(self, clause: Clause) -> int:
        end = _SENTENCE_END.search(self._text, clause.end())
        return end.start() if end else len(self._text)

    def _reaches_all(self, clause: Clause, mention: Mention) -> bool:
        """Tell whether no subject lies beyond a wish's reach.

        One that leads its clause reaches to the sentence's end, or to "…, trials of aspirin".
        """
        end = clause.end()
        if not names_subject(self._rest[clause.start() : mention.start]):
            later = (other.start for other in self._every if other.start > clause.end())
            end = min([self._sentence_end(clause), *later])
            if _OTHER_PAPERS.search(_subject_words(self._rest[mention.end : end])):
                return False
        return not _asks_for_subject(f"{self._rest[: clause.start()]}\n{self._rest[end:]}")


def _is_negative(words: str) -> bool:
    has_cue = any(cue.lastgroup in _NEGATIVE_CUES for cue in cues.CUE.finditer(words))
    return has_cue or bool(_NEGATION.search(words))


def _asks_for_subject(text: str) -> bool:
    clauses = _CLAUSE.findall(layout.OPERATOR.sub("", text))
    return any(names_subject(clause) and not _is_negative(clause) for clause in clauses)


def _subject_words(text: str) -> str:
    return " ".join(filter(names_subject, text.split(_GAP)))


def _with_gaps(text: str, wishes: Iterable[Mention]) -> str:
    for _, start, end, _ in wishes:
        text = text[:start] + _GAP * (end - start) + text[end:]
    return text


def _without(text: str, wishes: list[Mention]) -> str:
    """Take out the wishes, and the words around them that say nothing of a subject."""

    def rest_of(clause: Clause) -> str:
        return _subject_words(clause[0]) if _GAP in clause[0] else clause[0]

    return re.sub(r"[(（]\s*[)）]", "", _CLAUSE.sub(rest_of, _with_gaps(text, wishes)))

"""Why a paper has its score."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, permutations, takewhile
from typing import NamedTuple

from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.text import tokens

NO_MATCH = "Matches nothing you asked for"
BY = "by "  # and an author, as the name of a part
_BY_MEANING = "close in meaning"
_NOTABLE = 0.05  # of the score
_WORTH_NAMING = 0.25  # of the main cause


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    value: float


class FromThumbs(NamedTuple):
    """How much of a paper's terms and meaning is owed to thumbs, and not to the text."""

    terms: float = 0.0
    meaning: float = 0.0
    likes: str = ""  # what to call them, if any had a part


@dataclass(frozen=True)
class Explanation:
    """`terms`, `meaning`, `balance` and `no_match` add up to the score; `parts` lists them all."""

    terms: tuple[Part, ...]  # every word and phrase that counted, the most raising first
    meaning: float  # from the embeddings
    balance: float  # added so that a smaller interest gets its share of the top
    no_match: float  # taken off so that a paper that matches nothing comes last
    subject: str  # the name of the one that it is listed for
    resembles: tuple[Paper, ...]  # liked papers, the closest first
    sentence: str = ""  # the closest in meaning or, without the model, by keywords
    _text: str = field(default="", repr=False)  # the subject's, as the reader wrote it
    _thumbs: FromThumbs = field(default=FromThumbs(), repr=False)
    _is_match: bool = field(default=True, repr=False)
    _has_aversions: bool = field(default=True, repr=False)  # a refusal or a dislike had a part
    _is_among_subjects: bool = field(default=False, repr=False)
    _filters: tuple[str, ...] = field(default=(), repr=False)  # the names of those that it passed

    @property
    def interest(self) -> str:
        """Give `subject` where the reader has several, and otherwise nothing."""
        return self.subject if self._is_among_subjects else ""

    @property
    def parts(self) -> tuple[Part, ...]:
        others = {"meaning": self.meaning, "balance": self.balance, "no match": self.no_match}
        return self.terms + tuple(Part(f"({n})", value) for n, value in others.items() if value)

    @property
    def meaning_share(self) -> float:
        """The embedding's share of all that raised the paper."""
        raised = sum(part.value for part in self.parts if part.value > 0)
        return max(self.meaning, 0) / raised if raised else 0.0

    def leading_terms(self, count: int, *, lowering: bool = False) -> list[Part]:
        """List the strongest terms that raise the paper, or lower it, without stop words."""
        sign = -1 if lowering else 1
        floor = max(self.terms[0].value, -self.terms[-1].value) / 12 if self.terms else 0
        strong = takewhile(lambda part: sign * part.value > floor, self.terms[::sign])
        return informative(strong, count, self._typed)

    def reasons_for(self, count: int) -> list[Part]:
        """Choose the raising terms to name: the reader's own, and others where those say little."""
        typed = self._raising_typed(count)
        if typed and not self._thumbs.likes:
            return typed
        return list(dict.fromkeys(typed + self.leading_terms(count)))[:count]

    def asked_for(self) -> list[Part]:
        """Choose the reader's own terms that the paper has, or else those related to them."""
        return self._raising_typed(6) or ([] if self._thumbs.likes else self.leading_terms(3))

    def reasons_against(self) -> list[Part]:
        """Choose the lowering terms that matter, but not the common words that likes lower."""
        if not self._has_aversions:
            return []
        floor = _NOTABLE * abs(self._by_terms + self.meaning + self.balance + self.no_match)
        lowering = self.leading_terms(2, lowering=True)
        return [part for part in lowering if -part.value > floor and part not in self._typed_terms]

    def _raising_typed(self, count: int) -> list[Part]:
        return informative((p for p in self._typed_terms if p.value > 0), count, self._typed)

    @cached_property
    def _typed(self) -> Mapping[str, str]:
        return spellings(self._text)

    @cached_property
    def _by_terms(self) -> float:
        return sum([part.value for part in self.terms])

    @cached_property
    def _typed_terms(self) -> list[Part]:
        is_typed = frozenset(self._typed).issuperset
        return [part for part in self.terms if is_typed(_terms_in(part.name))]

    def __str__(self) -> str:
        """Word the two main causes, the larger first, and what counted against the paper."""
        unranked = f"Among the {', '.join(self._filters)}" if self._filters else NO_MATCH
        return (self._line() or unranked) if self._is_match else NO_MATCH

    def beyond_subject(self) -> str:
        """Word the causes for a card that names the subject, and need not say it again."""
        matched = {term for part in self._raising_typed(6) for term in _terms_in(part.name)}
        if not (self._is_match and matched == set(tokens.content_terms(self.subject))):
            return str(self)
        return self._line(without=(self._own_words, _BY_MEANING))

    def _line(self, without: Container[str] = ()) -> str:
        causes = sorted(self._causes(), key=lambda cause: -cause.value)
        floor = _WORTH_NAMING * causes[0].value if causes else 0
        said = [c.name for c in causes if c.value >= floor or c.name == self._own_words]
        said = [cause for cause in said[:2] if cause not in without]
        said += [f"lowered as {author.name}" for author in self._authors if author.value < 0]
        if against := self.reasons_against():
            said.append(f"lowered by {', '.join(as_phrases(against, ()))}")
        line = "; ".join(said)
        return line[:1].upper() + line[1:]

    def _causes(self) -> list[Part]:
        """List all that raised the paper, each under the words that say it."""
        thumbs = self._thumbs
        by_words = self._by_terms - sum(author.value for author in self._authors)
        subject = f"“{self.subject}”" if self.subject else "its subject"
        causes = [
            *self._authors,
            Part(self._own_words or self._related_words(), by_words - thumbs.terms),
            Part(_BY_MEANING, self.meaning - thumbs.meaning),
            Part(self._likeness(), thumbs.terms + thumbs.meaning),
            Part(f"moved up to give {subject} a fair share", self.balance),
        ]
        return [cause for cause in causes if cause.name and cause.value > 1e-4]

    @cached_property
    def _own_words(self) -> str:
        typed = self._raising_typed(6)
        return f"matches {self._phrases(typed)}" if typed else ""

    def _related_words(self) -> str:
        related = self._phrases(self.leading_terms(4))
        return f"has related words: {related}" if related else ""

    def _likeness(self) -> str:
        if not (likes := self._thumbs.likes):
            return "unlike the papers you disliked"
        if self.resembles:
            return f"like “{shorten(without_math(self.resembles[0].title), 44)}”, which you liked"
        shared = self._phrases(self.leading_terms(3))
        return f"shares {shared} with {likes}" if shared else f"close to {likes}"

    def _phrases(self, parts: Sequence[Part]) -> str:
        """Word the parts as phrases, in the reader's own spelling where they wrote the word."""
        known = {part.name for part in self.terms if part.value > 0}
        phrases = map(tokens.words, as_phrases(parts, known)[:4])
        spelled = (
            [self._typed.get(tokens.term(word), word) for word in words] for words in phrases
        )
        return ", ".join(map(tokens.joined, spelled))

    @cached_property
    def _authors(self) -> list[Part]:
        return [part for part in self.terms if abs(part.value) == 1 and part.name.startswith(BY)]


@lru_cache(maxsize=2**14)
def _terms_in(name: str) -> tuple[str, ...]:
    return tuple(map(tokens.term, name.split()))


@lru_cache(maxsize=256)
def spellings(text: str) -> Mapping[str, str]:
    """Map each of a text's terms to the word that first stands for it."""
    wanted, located = set(tokens.content_terms(text)), reversed(tokens.located_terms(text))
    return {term: text[start:end] for start, end, term in located if term in wanted}


def informative(parts: Iterable[Part], count: int, typed: Iterable[str]) -> list[Part]:
    """Choose the first parts that name a subject. A stock word does so only if it was typed."""
    dull = tokens.STOP_WORDS | tokens.STOCK_TERMS.difference(typed)

    def tells(part: Part) -> bool:
        is_dull = not dull.isdisjoint(_terms_in(part.name))
        return not is_dull and not part.name.isdigit() and len(part.name) > 1

    return list(islice(filter(tells, parts), count))


def as_phrases(parts: Sequence[Part], phrases: Container[str]) -> list[str]:
    """Name the parts with no word twice, joined where they form one of the known phrases."""
    runs: list[list[str]] = []
    for words in (tokens.words(part.name) for part in parts):
        said = {word for run in runs for word in run}
        if said.isdisjoint(words):
            runs.append(words)
        elif len(words) == 2 and not said.issuperset(words):
            runs.append([word for word in words if word not in said])
    for first, second in permutations(runs, 2):
        fits = first and second and (len(first + second) < 4 or tokens.is_cjk(first[0]))
        if fits and tokens.joined([first[-1], second[0]]) in phrases:
            stronger, weaker = sorted((first, second), key=runs.index)
            stronger[:], weaker[:] = first + second, []
    return [tokens.joined(run) for run in runs if run]

"""Why a paper has its score."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, permutations, takewhile

from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.text import tokens

NO_MATCH = "Matches nothing you asked for"
BY = "by "  # and an author, as the name of a part
_NOTABLE = 0.05  # of the score


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    value: float


@dataclass(frozen=True)
class Explanation:
    """`terms`, `meaning`, `balance` and `no_match` add up to the score; `parts` lists them all."""

    terms: tuple[Part, ...]  # every word and phrase that counted, the most raising first
    meaning: float  # from the embeddings
    balance: float  # added so that a smaller interest gets its share of the top
    no_match: float  # taken off so that a paper that matches nothing comes last
    interest: str  # the one that it serves, if the reader has several
    resembles: tuple[Paper, ...]  # liked papers, the closest first
    sentence: str = ""  # the closest in meaning
    _typed: frozenset[str] = field(default=frozenset(), repr=False)  # the interest's own terms
    subject: str = ""  # the one that it is there for, even if it is the only one

    @property
    def parts(self) -> tuple[Part, ...]:
        others = {"meaning": self.meaning, "balance": self.balance, "no match": self.no_match}
        return self.terms + tuple(Part(f"({n})", value) for n, value in others.items() if value)

    @property
    def meaning_share(self) -> float:
        """Meaning's share of all that raised the paper."""
        raised = sum(part.value for part in self.parts if part.value > 0)
        return max(self.meaning, 0) / raised if raised else 0.0

    def leading_terms(self, count: int, *, lowering: bool = False) -> list[Part]:
        """The strongest terms that raise the paper, or lower it, without stop words."""
        sign = -1 if lowering else 1
        floor = max(self.terms[0].value, -self.terms[-1].value) / 12 if self.terms else 0
        strong = takewhile(lambda part: sign * part.value > floor, self.terms[::sign])
        return telling(strong, count, self._typed)

    def reasons_for(self, count: int) -> list[Part]:
        """The raising terms worth naming, the reader's own words first."""
        typed = telling((p for p in self._typed_terms if p.value > 0), count, self._typed)
        return list(dict.fromkeys(typed + self.leading_terms(count)))[:count]

    def reasons_against(self) -> list[Part]:
        """The lowering terms that make a difference."""
        floor = _NOTABLE * abs(sum(part.value for part in self.parts))
        lowering = self.leading_terms(2, lowering=True)
        return [part for part in lowering if -part.value > floor and part not in self._typed_terms]

    @cached_property
    def _typed_terms(self) -> list[Part]:
        return [part for part in self.terms if self._typed.issuperset(_terms_in(part.name))]

    def __str__(self) -> str:
        phrases = {part.name for part in self.terms if part.value > 0}
        share = self.meaning_share
        matches = ", ".join(as_phrases(self.reasons_for(6), phrases)[:4])
        like = "".join(shorten(without_math(paper.title), 60) for paper in self.resembles[:1])
        against = ", ".join(as_phrases(self.reasons_against(), ()))
        authors = [part for part in self.terms if part.name.startswith(BY) and abs(part.value) == 1]
        reasons = (
            *(part.name if part.value > 0 else f"lowered as {part.name}" for part in authors),
            matches and f"matches {matches}",
            share >= 0.1 and f"{share:.0%} from meaning",
            like and f"like “{like}”",
            against and f"lowered by {against}",
        )
        line = "; ".join(reason for reason in reasons if reason)
        return line[:1].upper() + line[1:] if line else NO_MATCH


@lru_cache(maxsize=2**14)
def _terms_in(name: str) -> tuple[str, ...]:
    return tuple(map(tokens.term, name.split()))


def telling(parts: Iterable[Part], count: int, typed: frozenset[str]) -> list[Part]:
    """The first parts that name a subject. A stock word does so only if the reader typed it."""
    dull = tokens.STOP_WORDS | (tokens.STOCK_TERMS - typed)

    def tells(part: Part) -> bool:
        is_dull = not dull.isdisjoint(_terms_in(part.name))
        return not is_dull and not part.name.isdigit() and len(part.name) > 1

    return list(islice(filter(tells, parts), count))


def as_phrases(parts: Sequence[Part], phrases: Container[str]) -> list[str]:
    """Their names with no word twice, and joined where they form one of the known phrases."""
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

"""What speaks for and against two records being one paper."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

from recommender.papers import identity
from recommender.papers.duplicates import minhash
from recommender.papers.identity import plain_words
from recommender.papers.paper import Paper
from recommender.papers.venues import is_preprint_server

# Of the shorter abstract's long words. Among papers in computer science, 99 in 100 pairs share
# less than the first, which one team's rewrite exceeds; strangers must share the second.
_REWRITTEN, _RELATED = 0.25, 0.4
_WORDS_TO_JUDGE = 4  # a stub such as "Short." contradicts nothing
_RETYPED = 0.9  # of a title's letters
_YEARS_IN_PRESS, _YEARS_AS_PREPRINT = 1, 5

# bioRxiv and medRxiv, Research Square, SSRN, OSF, ChemRxiv, Preprints.org, TechRxiv, Authorea
_PREPRINT_DOI = re.compile(r"10\.(?:1101/\d|(?:64898|21203|2139|312\d\d|26434|20944|36227|22541)/)")
_DOI_VERSION = re.compile(r"[./_-]?v\d+$")
_NUMERALS = dict(zip("i ii iii iv v vi vii viii ix".split(), "123456789", strict=True))  # noqa: SIM905
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5", "sixth": "6"}
_ABOUT_ANOTHER = re.compile(r"errat|corrigend|correction|retract|comment|reply|response|addend")


class Link(IntEnum):
    """Why two records may be one paper, the surest reason first."""

    IDENTICAL = 0
    IDENTIFIER = 1
    ABSTRACT = 2
    TITLE = 3


class Evidence:
    """A record, prepared for comparing. What only look-alikes need is worked out on demand."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.title = identity.title_words(paper)
        self.ids = identity.identifiers(paper)
        self.text_alias = identity.text_alias(paper, self.title)
        self.sketch = minhash.sketch(paper.abstract)

    @property
    def aliases(self) -> list[str]:
        """The names under which other records of this paper are looked up."""
        names = [f"{kind}:{value}" for kind, value in self.ids.items()]
        return [*names, self.text_alias] if self.text_alias else names

    @cached_property
    def content(self) -> Paper:
        return replace(self.paper, id="", citation_key="")

    @cached_property
    def sole_ids(self) -> dict[str, str]:
        """The ids that a paper has only one of. It gets a new OpenReview id at each venue."""
        ids = {kind: value for kind, value in self.ids.items() if kind != "openreview"}
        if _PREPRINT_DOI.match(ids.get("doi", "")):
            ids["preprint doi"] = _DOI_VERSION.sub("", ids.pop("doi"))
        return ids

    @cached_property
    def is_preprint(self) -> bool:
        has_id = not self.sole_ids.keys().isdisjoint({"arxiv", "preprint doi"})
        return has_id or is_preprint_server(self.paper.venue)

    @cached_property
    def title_terms(self) -> set[str]:
        return _long(set(self.title)) or set(self.title)

    @cached_property
    def numbers(self) -> set[str]:
        """The numbers in its title, with the letter in "Part B"."""
        words = plain_words(self.paper.own_title)
        parts = {b for a, b in pairwise(words) if a == "part" and len(b) == 1}
        numbers = parts | {word for word in words if word.isdigit() or word in _NUMERALS}
        return {_NUMERALS.get(number, number) for number in numbers}

    @cached_property
    def edition(self) -> str:
        """The number of its edition, which may be written "3", "3rd ed." or "Third"."""
        words = re.findall(r"\d+|[a-z]+", self.paper.edition.lower())
        return next(filter(str.isdigit, (_ORDINALS.get(word, word) for word in words)), "")

    @cached_property
    def words(self) -> set[str]:
        return set(plain_words(self.paper.abstract))

    @cached_property
    def people(self) -> list[set[str]]:
        names = (set(plain_words(name)) - {"et", "al", "others"} for name in self.paper.authors)
        return [name for name in names if name and "anonymous" not in name]


def link(a: Evidence, b: Evidence) -> Link | None:
    if a.text_alias and a.content == b.content:
        return Link.IDENTICAL
    if a.ids.items() & b.ids.items():
        return Link.IDENTIFIER
    if _abstracts(a, b) > 0 and _titles_allow_revision(a, b):
        return Link.ABSTRACT
    return Link.TITLE if a.text_alias and a.text_alias == b.text_alias else None


def conflict(a: Evidence, b: Evidence) -> bool:
    """Tell whether two records cannot be one paper, whatever else they share."""
    if _ids(a, b) < 0 or (a.edition and b.edition and a.edition != b.edition):
        return True
    shared = {kind for kind, _ in a.ids.items() & b.ids.items()}
    if shared and a.title == b.title and not identity.is_generic(a.title):
        return False
    authors, abstracts = _authors(a, b), _abstracts(a, b)
    if a.title == b.title and authors > 0 and abstracts > 0:  # databases do get years wrong
        return False
    # Versions get new titles and abstracts, but keep some author.
    if "arxiv" in shared or (shared and a.paper.preprint_version and b.paper.preprint_version):
        return authors < 0 or (abstracts < 0 and not authors)
    if min(authors, abstracts, _years(a, b)) < 0:
        return True
    if a.numbers and b.numbers and a.numbers != b.numbers:
        return True
    # One author's chapters, under the DOI of their book.
    are_strangers = a.title and b.title and a.title_terms.isdisjoint(b.title_terms)
    return bool(shared and are_strangers and authors and not abstracts)


def likeness(old: Evidence, new: Evidence) -> int | None:
    """Count agreements less disagreements; None if `new` cannot be `old` with its values mended.

    This forgives more than `conflict`, since a correction is what disagrees with the old record.
    """
    ids, abstracts = _ids(old, new), _abstracts(old, new)
    votes = [ids, abstracts, _authors(old, new), _years(old, new)]
    is_titled_alike = _is_retyped(old, new) or _gained_subtitle(old, new)
    score = sum(votes) + [is_titled_alike, abstracts > 0, old.paper.id == new.paper.id].count(True)
    if link(old, new) is not None and not conflict(old, new):
        return max(score, 1) + (1 if old.title == new.title else 0)
    # Another id or abstract is a correction only where all else stands.
    is_other_paper = min(ids, abstracts) < 0 and votes.count(-1) > 1
    is_other_preprint = len({old.ids.get("arxiv"), new.ids.get("arxiv")} - {None}) > 1
    if is_other_paper or is_other_preprint or not is_titled_alike or score < 0:
        return None
    return score


def may_be_mended(old: Evidence, new: Evidence) -> bool:
    """Tell whether the title or the abstract stands, while much else changed.

    That also holds for namesakes and for a book's chapters, so alone it shows nothing.
    """
    if _ids(old, new) < 0 or (old.numbers and new.numbers and old.numbers != new.numbers):
        return False
    if old.sketch and old.paper.abstract == new.paper.abstract:
        return _authors(old, new) >= 0
    return (
        old.title == new.title and not identity.is_generic(old.title) and _abstracts(old, new) >= 0
    )


def have_something_in_common(a: Evidence, b: Evidence) -> bool:
    """Tell whether two records share an author, most of a title, or an abstract."""
    shared = len(a.title_terms & b.title_terms)
    has_title = 2 * shared > min(len(a.title_terms), len(b.title_terms))
    return has_title or _authors(a, b) > 0 or _abstracts(a, b) > 0


# Each of these is 1 where the records agree, -1 where they disagree, and 0 where it is unknown.


def _ids(a: Evidence, b: Evidence) -> int:
    both = a.sole_ids.keys() & b.sole_ids.keys()
    return min((1 if a.sole_ids[kind] == b.sole_ids[kind] else -1 for kind in both), default=0)


def _authors(a: Evidence, b: Evidence) -> int:
    if not (a.people and b.people):
        return 0
    return 1 if any(_is_one_person(x, y) for x in a.people[:50] for y in b.people) else -1


def _years(a: Evidence, b: Evidence) -> int:
    allowed = _YEARS_AS_PREPRINT if a.is_preprint or b.is_preprint else _YEARS_IN_PRESS
    is_far = a.paper.year and b.paper.year and abs(a.paper.year - b.paper.year) > allowed
    return -1 if is_far else 0


def _abstracts(a: Evidence, b: Evidence) -> int:
    if a.sketch and b.sketch and minhash.share_most(a.words, b.words):
        return 1
    first, second = _long(a.words), _long(b.words)
    fewest = min(len(first), len(second))
    needed = _REWRITTEN if _authors(a, b) > 0 else _RELATED
    return -1 if fewest >= _WORDS_TO_JUDGE and len(first & second) < needed * fewest else 0


def _is_one_person(a: set[str], b: set[str]) -> bool:
    """Tell whether two names may be one person: "Quell M" may be "Mara Quell", not "Ivo Quell"."""
    if not any(len(word) > 1 or not word.isascii() for word in a & b):
        return False
    own, other = ({word[0] for word in name} for name in (a - b, b - a))
    return not own or not other or not own.isdisjoint(other)


def _is_retyped(a: Evidence, b: Evidence) -> bool:
    if not a.title or a.numbers != b.numbers:
        return False
    first, second = ("".join(evidence.title)[:300] for evidence in (a, b))
    return first == second or SequenceMatcher(None, first, second, False).ratio() >= _RETYPED


def _gained_subtitle(old: Evidence, new: Evidence) -> bool:
    is_same_entry = old.paper.citation_key == new.paper.citation_key != ""
    return is_same_entry and bool(old.title) and new.title[: len(old.title)] == old.title


def _titles_allow_revision(a: Evidence, b: Evidence) -> bool:
    """Tell whether the titles fit two versions of one paper.

    Like abstracts also come from a book's blurb, a publisher's notice or a study's parts.
    """
    is_published_preprint = a.is_preprint != b.is_preprint and _authors(a, b) > 0
    if _has_own_subject(a, b) and _has_own_subject(b, a) and not is_published_preprint:
        return False
    if not (a.title and b.title) or _is_retyped(a, b):
        return True
    first, second = a.title_terms, b.title_terms
    if a.numbers != b.numbers or any(map(_ABOUT_ANOTHER.match, first ^ second)):
        return False
    if first <= second or second <= first or is_published_preprint:  # one may lack the subtitle
        return True
    if a.paper.venue and a.paper.venue == b.paper.venue:
        return False
    # An abstract speaks of what its title names.
    abstract = a.words & b.words
    return all(2 * len(terms & abstract) >= len(terms) for terms in (first, second))


def _has_own_subject(a: Evidence, b: Evidence) -> bool:
    """Tell whether a title and its abstract share a word that the other record never uses."""
    return not (a.title_terms & a.words) <= b.words | set(b.title)


def _long(words: set[str]) -> set[str]:
    """Keep the long words. Short ones are mostly grammar, which all texts share."""
    return {word for word in words if len(word) > 3 or not word.isascii()}

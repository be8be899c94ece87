"""Whether two spellings name the same author."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from recommender.papers.identity import plain_words

_ASIDE = re.compile(
    r'\([^()]*\)|["“][^"“”]*["”]|,? (?:Jr|Sr|II|III|IV|Ph\.?D)\.?$|^(?:(?:Dr|Prof)\.? )+'
)
_CAPITALS_FIRST = re.compile(r"([A-Z]{4,}) (.*[a-z])")  # as in "QUELL Mara"
_INITIALS_LAST = re.compile(r"(.*[^\W\dA-Z_]) ((?:[A-Z]\.?-?){1,3})")  # as in "Li Y"
_JOINED_INITIALS = re.compile(r"(?<!\S)[A-Z]{2,3}(?= .*[a-z])")  # as in "JP Quell"
_USUAL = re.compile(r"(?:[A-Za-z.-]+ )+(?![JS]r$)([A-Z][a-z]+)")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"})
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})

ByName = dict[str, list[int]]


class _Word(NamedTuple):
    text: str
    follows_hyphen: bool


_Spelling = tuple[_Word, ...]  # given names first


def by_surname(authors: Iterable[tuple[int, Iterable[str]]]) -> dict[str, ByName]:
    """File the numbers of each author's papers under the last word of the name."""
    numbers: ByName = defaultdict(list)
    for number, names in authors:
        for name in names:
            numbers[name].append(number)
    filed: dict[str, ByName] = defaultdict(dict)
    for name, own in numbers.items():
        for surname in surnames(name):
            filed[surname][name] = own
    return filed


def surnames(name: str) -> set[str]:
    if (found := _USUAL.fullmatch(name)) and not name[:4].isupper():  # the same, but quicker
        return {found[1].lower()}
    return {words[-1].text for words in _spellings(name)}


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """Find the names that are the wanted one.

    "Y. Li" stands in only where no "Yang Li" is found.
    """
    names = list(names)
    exact = [name for name in names if _is_called(name, wanted)]
    return exact or [name for name in names if " " in name and _is_called(wanted, name)]


def is_same(first: str, second: str) -> bool:
    """Tell whether two names differ only in case, accents, hyphens or the order of their parts."""
    ours, theirs = (
        {tuple(word.text for word in words) for words in _spellings(name)}
        for name in (first, second)
    )
    return not ours.isdisjoint(theirs)


def _is_called(name: str, wanted: str) -> bool:
    if any(_fits(short, full) for short in _spellings(wanted) for full in _spellings(name)):
        return True
    surname = re.search(r"(?<= )(?:(?:[a-z]+ )+[^.]+|\S+)$", name)  # "van der Schaar"
    return bool(surname and is_same(surname[0], wanted))


def _fits(wanted: _Spelling, name: _Spelling) -> bool:
    if "".join(word.text for word in wanted) == "".join(word.text for word in name):
        return True  # Ming-Hsuan, Ming Hsuan and Minghsuan
    if len(wanted) == 1:
        return wanted[0] == name[-1]
    # No source says where a surname begins, so it is all that the two names end in.
    surname = 0
    while surname < min(len(wanted), len(name)) and wanted[~surname].text == name[~surname].text:
        surname += 1
    if surname == min(len(wanted), len(name)):  # Robert Quell is J. Robert Quell
        longer = max(wanted, name, key=len)
        is_apart = not longer[1].follows_hyphen and len(longer[1].text) > 1
        if len(longer) == surname + 1 > 2 and len(longer[0].text) == 1 and is_apart:
            return True
        surname -= 1
    while surname and (wanted[-surname].follows_hyphen or name[-surname].follows_hyphen):
        surname -= 1
    return bool(surname) and _given_names_fit(wanted[:-surname], name[:-surname])


def _given_names_fit(wanted: _Spelling, given: _Spelling) -> bool:
    if not _stands_for(wanted[0], given[0]):
        return False
    if any(len(word.text) > 1 or word.follows_hyphen for word in wanted[len(given) :]):
        return False  # Ming Hsuan Yang is not Ming Yang
    if len(wanted) == 1 and len(wanted[0].text) > 1 and given[1:] and given[1].follows_hyphen:
        return False  # nor is Ming Yang Ming-Hsuan Yang
    middles = zip(wanted[1:], given[1:], strict=False)
    return all(_stands_for(a, b) or _stands_for(b, a) for a, b in middles)


def _stands_for(short: _Word, full: _Word) -> bool:
    return short.text in (full.text, full.text[0])


@lru_cache(maxsize=2**14)
def _spellings(name: str) -> set[_Spelling]:
    """Spell a name in each way that it can be read, without case or accents; ö is also oe."""
    spellings = set()
    for reading in _readings(name):
        for letters in (_PLAIN, _GERMAN):
            parts = map(plain_words, re.split(r"\s|\.(?!-)", reading.lower().translate(letters)))
            spellings.add(tuple(_Word(w, n > 0) for part in parts for n, w in enumerate(part)))
    return spellings - {()}


def _readings(name: str) -> set[str]:
    """Put the given names first. A few capitals may be initials, or a name as in "Jie WU"."""
    family, _, given = _ASIDE.sub("", name.strip()).partition(",")
    readings = {f"{given} {family}".strip()}
    if not given and (
        found := _INITIALS_LAST.fullmatch(family) or _CAPITALS_FIRST.fullmatch(family)
    ):
        readings.add(f"{found[2]} {found[1]}")
    return readings | {_JOINED_INITIALS.sub(lambda m: " ".join(m[0]), own) for own in readings}

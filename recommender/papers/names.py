"""Whether two spellings name the same author."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from recommender.papers.identity import plain_words

_ASIDE = re.compile(r'\([^()]*\)|["“][^"“”]*["”]|,? (?:Jr|Sr|II|III|IV)\.?$|^(?:Dr|Prof)\.? ')
_INITIALS_LAST = re.compile(r"(.*[a-z]) ((?:[A-Z]\.?){1,2})")  # as in "Li Y"
_USUAL = re.compile(r"(?:[A-Za-z.-]+ )+(?![JS]r$)([A-Z][a-z]+)")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"})
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})

ByName = dict[str, list[int]]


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
    if found := _USUAL.fullmatch(name):  # the same, but quicker
        return {found[1].lower()}
    return {parts[-1].split()[-1] for parts in _spellings(name)}


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """Find the names that are the wanted one.

    "Y. Li" stands in only where no "Yang Li" is found.
    """
    names = list(names)
    exact = [name for name in names if _is_called(name, wanted)]
    return exact or [name for name in names if " " in name and _is_called(wanted, name)]


def is_same(first: str, second: str) -> bool:
    """Tell whether two names differ only in case, accents or the order of their parts."""
    return not _spellings(first).isdisjoint(_spellings(second))


def _is_called(name: str, wanted: str) -> bool:
    if any(_fits(short, full) for short in _spellings(wanted) for full in _spellings(name)):
        return True
    with_particles = re.search(r"(?<= )(?:[a-z]+ )+\S+$", name)  # "van der Schaar"
    return bool(with_particles and _spellings(with_particles[0]) & _spellings(wanted))


def _fits(wanted: tuple[str, ...], name: tuple[str, ...]) -> bool:
    if "".join(wanted).replace(" ", "") == "".join(name).replace(" ", ""):
        return True  # Ming-Hsuan, Ming Hsuan and Minghsuan
    if wanted[-1] != name[-1] or len(wanted) == 1 or len(name) == 1:
        return len(wanted) == 1 and wanted[-1] == name[-1]
    if len(wanted) > len(name) and len(wanted[-2]) > 1:
        return False  # Ming Hsuan Yang is not Ming Yang
    middles = zip(wanted[1:-1], name[1:-1], strict=False)
    lacks_initials = wanted[1:] == tuple(part for part in name[1:] if len(part) > 1)
    return _stands_for(wanted[0], name[0]) and (
        lacks_initials or all(_stands_for(a, b) or _stands_for(b, a) for a, b in middles)
    )


def _stands_for(short: str, full: str) -> bool:
    initials = " ".join(word[0] for word in full.split())
    return short in (full, initials, full[0])


@lru_cache(maxsize=2**14)
def _spellings(name: str) -> set[tuple[str, ...]]:
    """Spell a name's parts, given names first, without case or accents; ö is also oe."""
    written = _in_order(name).lower()
    spellings = set()
    for text in {written.translate(_PLAIN), written.translate(_GERMAN)}:
        parts = (" ".join(plain_words(part)) for part in re.split(r"\s|\.(?!-)", text))
        spellings.add(tuple(filter(None, parts)))
    return spellings - {()}


def _in_order(name: str) -> str:
    family, _, given = _ASIDE.sub("", name.strip()).partition(",")
    if not given and (found := _INITIALS_LAST.fullmatch(family)):
        family, given = found[1], " ".join(found[2].replace(".", ""))
    return " ".join([*given.split(), *family.split()])

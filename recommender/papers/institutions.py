"""Institutions as authors write them: which are the same, and a paper's main ones."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from recommender.papers.identity import plain_words

_Words = tuple[str, ...]

_PART_END = re.compile(r"[,;/()|]| [-–] ")
_SMALL_WORDS = frozenset({"the", "of", "and", "at", "for", "in"})
_GENERIC_WORDS = _SMALL_WORDS | {"university", "inc", "ltd", "corporation", "group"}
_WHOLE = re.compile(r"universi[td]|hospital|academy|\bcollege\b(?! of| park)", re.I)
_DIVISION = re.compile(r"d[eé]p(?:t|art)|school of|college of|faculty|division|key lab", re.I)
_LONGEST_CAMPUS = 3  # words


def is_named(name: str, institution: str) -> bool:
    """Tell whether a name is that of the institution itself, or of one that it belongs to.

    "Oxford" names the University of Oxford, and "MIT" the Massachusetts Institute of Technology.
    """
    words, parts = tuple(plain_words(name)), _parts(institution)
    if not (core := _core(words)):
        return False
    # Later in an address, a bare "Oxford" is the town.
    own = (
        p for n, p in enumerate(parts) if not n or "university" in p or "university" not in words
    )
    return core in map(_core, own) or any(
        core == _acronym(part) or _acronym(words) == _core(part) for part in parts
    )


def matches(name: str, institution: str) -> bool:
    """Tell whether an institution is named so, or has the name in its own: "Google DeepMind".

    Nanjing University of Science and Technology is not Nanjing University, though.
    """
    if not (wanted := " ".join(plain_words(name)).removeprefix("the ")):
        return False
    for part in _parts(institution):
        before, found, after = f" {' '.join(part)} ".partition(f" {wanted} ")
        is_other = wanted.endswith(" university") and after.startswith("of ")
        is_other |= wanted.startswith("university of ") and len(before.split()) == 1
        if found and not is_other:
            return True
    return is_named(name, institution)


@lru_cache(maxsize=2**15)
def _parts(institution: str) -> list[_Words]:
    """Cut an address into parts. Each is also joined to the next, which may be its campus."""
    parts = (plain_words(part.lower().removeprefix("the ")) for part in _split(institution))
    single = [tuple(part) for part in parts if part]
    return single + [first + second for first, second in pairwise(single)]


def _split(institution: str) -> list[str]:
    return [part for part in map(str.strip, _PART_END.split(institution)) if part]


def _core(words: _Words) -> str:
    """Join the telling words, so that "Jiao Tong" and "Jiaotong University" are one."""
    return "".join(word for word in words if word not in _GENERIC_WORDS)


def _acronym(words: _Words) -> str | None:
    initials = "".join(word[0] for word in words if word not in _SMALL_WORDS)
    return initials if len(initials) > 2 else None


def short_name(institution: str) -> str:
    """Leave out the department and the postal address."""
    parts = _split(institution) or [institution]
    place = next(
        (n for n, part in enumerate(parts) if _WHOLE.search(part)),
        next((n for n, part in enumerate(parts) if not _DIVISION.match(part)), 0),
    )
    name, *rest = parts[place:]
    # "University of California, Berkeley"
    has_campus = len(rest) == 1 and name.startswith("University of") and "," in institution
    if has_campus and len(rest[0].split()) <= _LONGEST_CAMPUS and not _WHOLE.search(rest[0]):
        return f"{name}, {rest[0]}"
    return name.removeprefix("The ").removeprefix("the ")


def main_ones(institutions: Iterable[str], count: int) -> list[str]:
    """Name the institutions that a paper lists most often, each once."""
    uses = Counter[str]()
    for name in map(short_name, institutions):
        same = (known for known in uses if matches(known, name) or matches(name, known))
        uses[next(same, name)] += 1
    return [name for name, _ in uses.most_common(count)]

"""Institutions as authors write them: which are the same, and a paper's main ones."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from recommender.papers.identity import plain_words

_Words = tuple[str, ...]

_PART_END = re.compile(r"[,;/()|]| [-–] ")
_SMALL_WORDS = frozenset({"the", "of", "and", "at", "for", "in"})
_GENERIC_WORDS = _SMALL_WORDS | {"university", "inc", "ltd", "corporation", "group"}
_ABBREVIATED = frozenset({"university", "institute", "college", "school", "academy"})
_WHOLE = re.compile(r"universi[td]|hospital|academy|\bcollege\b(?! of| park)", re.I)
_DIVISION = re.compile(
    r"d[eé]p(?:t|art)|school of|college of|faculty|division|key lab|(?:AI|research|labs?| )+$", re.I
)
_LONGEST_CAMPUS = 3  # words


def whole_names(institution: str) -> set[str]:
    """List what the institution is called, each as its `key`. Its town and country are no names."""
    parts = _parts(short_name(institution))
    return {*map(_core, parts), *(form for part in parts for form in _short_forms(part))} - {""}


def key(name: str) -> str:
    """Reduce a name, so that "Oxford" and "the University of Oxford" are one."""
    return _core(tuple(plain_words(name)))


def matches(name: str, institution: str) -> bool:
    """Tell whether an institution is named so, or has the name in its own: "Google DeepMind".

    Nanjing University of Science and Technology is not Nanjing University, though.
    """
    if not (wanted := " ".join(plain_words(name)).removeprefix("the ")):
        return False
    for part in (*_split(institution), institution):
        before, found, after = f" {' '.join(plain_words(part))} ".partition(f" {wanted} ")
        is_other = wanted.endswith(" university") and after.startswith("of ")
        is_other |= wanted.startswith("university of ") and before.split()[-1:] not in ([], ["the"])
        if found and not is_other:
            return True
    return _is_other_name(tuple(wanted.split()), _parts(institution))


def _is_other_name(words: _Words, parts: list[_Words]) -> bool:
    """Tell whether words name one of the parts in another order, or in a short form."""
    if not (core := _core(words)):
        return False
    # Later in an address, a bare "Oxford" is the town.
    is_town = "university" in words
    own = (part for n, part in enumerate(parts) if not (n and is_town) or "university" in part)
    return core in map(_core, own) or any(
        core in _short_forms(part) or _core(part) in _short_forms(words) for part in parts
    )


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


@lru_cache(maxsize=2**15)
def _short_forms(words: _Words) -> set[str]:
    """Abbreviate a name as "MIT", "UC Berkeley" and "Georgia Tech" are."""
    if _ABBREVIATED.isdisjoint(words):
        return set()
    own = [word for word in words if word not in _SMALL_WORDS]
    forms = {"".join(word[0] for word in own)} if len(own) > 2 else set()
    if own[0] == "university" and len(own) > 2:
        forms.add("".join(["u", own[1][0], *own[2:]]))
    if own[-2:] == ["institute", "technology"]:
        forms.add("".join([*own[:-2], "tech"]))
    return forms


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


@lru_cache(maxsize=512)
def main_ones(institutions: tuple[str, ...], count: int) -> list[str]:
    """Name the institutions that a paper lists most often, each once."""
    uses = Counter[str]()
    for name in map(short_name, institutions):
        same = (known for known in uses if matches(known, name) or matches(name, known))
        uses[next(same, name)] += 1
    return [name for name, _ in uses.most_common(count)]

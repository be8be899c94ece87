"""The parts of an author's name, which a citation needs and a card does not."""

import re
from typing import NamedTuple

SUFFIX = r"(?:Jr|Sr|Jnr|II|III|IV|2nd|3rd|4th)\.?"
# Particles in lower case need no list. Of these, only a later word counts: Di Wang is Wang.
_CAPITAL_PARTICLES = {"Van", "Von", "De", "Del", "Della", "Da", "Dos", "Di", "Du", "La", "El"}
_ORGANISATION = re.compile(
    r"\b(?:organi[sz]a[tc]i[oó]n|group|consortium|collaborat(?:ion|ive|ors)|committee|ministry"
    r"|institut(?:e|es|o)?|universit(?:y|é|ät|à)|universidad|society|association|team|council"
    r"|agency|department|cent(?:er|re)s?|network|investigators|foundation|commission|academy"
    r"|administration|initiative|alliance|project|program(?:me)?|laborator(?:y|ies)|office"
    r"|bureau|authority|federation|corporation|nations|task force|world bank|inc|ltd|llc|gmbh)\b",
    re.I,
)
# Without katakana, which spells foreign names in their own order.
_EAST_ASIAN = re.compile(r"[々ヶノ\u3040-\u309f\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af ]+")
_JOINING_WORD = re.compile(r"\s(?:of|for|the|and|&)\s|^The\s")


class Name(NamedTuple):
    """A name in parts. An organisation, or a person with one name, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        if is_east_asian(self.family) and is_east_asian(self.given):
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def surname_first(self) -> str:
        return ", ".join(filter(None, self))


def is_organisation(text: str) -> bool:
    return bool(_ORGANISATION.search(text))


def is_east_asian(text: str) -> bool:
    """Tell whether a name is in Chinese, Japanese or Korean script, with its surname first."""
    return not text.isascii() and bool(_EAST_ASIAN.fullmatch(text))


def is_phrase(text: str) -> bool:
    """Tell whether text is a phrase, as "Friends of the Coast" is, and no person's name."""
    return bool(_JOINING_WORD.search(text))


def is_initials(text: str) -> bool:
    """Recognise initials, such as "M.", "M. R.", "J.-P." and "MR"."""
    pattern = r"(?:\w{1,2}\.[ -]?|\w[ -]){0,4}\w{0,3}"
    return text.isupper() and bool(re.fullmatch(pattern, text)) and not re.search(r"\d", text)


def usual_parts(written: str) -> Name:
    """Split a name that has its surname last into its most likely parts."""
    if is_organisation(written) or is_phrase(written) or is_east_asian(written):
        return Name(written)
    words = written.split()
    suffix = words.pop() if len(words) > 2 and re.fullmatch(SUFFIX, words[-1]) else ""
    particles = (
        position
        for position, word in enumerate(words[:-1])
        if position and (word in _CAPITAL_PARTICLES or (word.islower() and words[0][0].isupper()))
    )
    start = next(particles, len(words) - 1)
    return Name(" ".join(words[start:]), " ".join(words[:start]), suffix)


def with_initials_last(written: str) -> Name | None:
    """Split a name such as "Quell M.R." or "Quell MR", if it is written so."""
    words = re.sub(rf"(?<=[A-Z.]) {SUFFIX}$", "", written).split()
    last_few = range(max(1, len(words) - 5), len(words))
    start = next((n for n in last_few if is_initials(" ".join(words[n:]))), 0)
    if not start or (is_initials(words[0]) and (len(words[0]) < 2 or "." in words[0])):
        return None
    return Name(" ".join(words[:start]), " ".join(words[start:]))

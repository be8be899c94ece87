"""The list of authors at the start of a reference, in each of the usual styles."""

import re

from recommender.papers.name_parts import SUFFIX, is_organisation

_LATIN_GREEK_CYRILLIC = map(chr, [*range(0x530), *range(0x1E00, 0x1F00)])
_CAPITAL = f"[{''.join(filter(str.isupper, _LATIN_GREEK_CYRILLIC))}]"
_PARTICLE = r"(?:v[ao]n|de[nrl]?|d[aiou]s?|della|l[aeo]s?|te[nr]|[ae]l|bin|zu|y) |d['’]|[ae]l-"
_WORD = rf"(?:{_PARTICLE})*+{_CAPITAL}[^\W\d_]*+(?:['’-][^\W\d_]++)*+(?<=\w\w)"
_INITIALS = rf"{_CAPITAL}\.(?:[ -]?{_CAPITAL}\.|-[a-z]\.)*+"
_FAMILY = rf"{_WORD}(?: {_WORD}){{0,3}}"
_SUFFIX = rf"(?:,? {SUFFIX}(?!\w))?"

_APA = rf"{_FAMILY},? {_INITIALS}{_SUFFIX}"  # Quell, M. R.
_VANCOUVER = rf"{_FAMILY}? {_CAPITAL}(?:-?{_CAPITAL}){{0,3}}\b(?: (?:Jr|Sr|2nd|3rd))?"  # Quell MR
_IEEE = rf"(?:{_INITIALS} ?|{_CAPITAL}{{1,3}} ){_FAMILY}{_SUFFIX}"  # M. R. Quell
_ACM = rf"{_WORD}(?: (?:{_INITIALS}|{_CAPITAL}\b|{_WORD})){{0,3}} {_WORD}{_SUFFIX}"  # Mara Quell
_MLA = rf"{_FAMILY}, {_WORD}(?: (?:{_INITIALS}|{_WORD})){{0,2}}"  # Quell, Mara
_CHINESE = r"[\u4e00-\u9fff]{2,4}"

_BETWEEN = r"(?:,? (?:and|&) |, (?:\. ?\. ?\.|…) (?:& )?|[,;] )"
_TEAM = r"(?:[\w-]+ ){1,12}?(?:Group|Consortium|Collaborat\w+|Investigators|Team|Network)\b"
_END = r"(?: \(Eds?\.\))?(?:[.:,]|(?<=\.)|(?= \(?\d{4})) "
_LISTS = [
    rf"((?>{first})(?:{_BETWEEN}(?>{other}))*+(?:,? et al\b\.?)?)(?:[;,] ({_TEAM}))?{_END}"
    for first, other in [
        (_APA, _APA),
        (_VANCOUVER, _VANCOUVER),
        (_IEEE, _IEEE),
        (_IEEE, rf"{_IEEE}|{_ACM}(?=.*\. \d{{4}}\. )"),  # or a book's title would pass for names
        (_ACM, f"{_IEEE}|{_ACM}"),
        (_CHINESE, f"{_CHINESE}|等"),
        (f"{_APA}|{_MLA}", f"{_IEEE}|{_ACM}"),
    ]
]
_BODY = re.compile(r"([^.()“\"]{2,150}?)(?:\. |, (?=[“\"])| (?=\())")


def split_off(text: str, date: re.Pattern[str]) -> tuple[str, str]:
    """Split the longest list of names, or an organisation, from the start of a text."""
    lists = [found for pattern in _LISTS if (found := re.match(pattern, text))]
    if longest := max(lists, key=lambda found: found.end(), default=None):
        names = re.sub(r"(?:\. ?\. ?\.|…) |,? (?:et al\.?|等)$", "", longest[1])
        names = names if names.isascii() else re.sub(r"(?<=[\u4e00-\u9fff]), ", "; ", names)
        return f"{names}, {longest[2]}" if longest[2] else names, text[longest.end() :]
    if body := _BODY.match(text):
        words, rest = body[1].split(), text[body.end() :]
        is_dated = date.match(rest) and body[0].endswith(". ")
        is_named = all(len(word) < 4 or not word.islower() for word in words)
        is_company = len(words) == 1 and (date.match(rest) or "arXiv" in rest)
        if is_named and (is_dated or is_company or is_organisation(body[1])):
            return f"{body[1]},;", rest  # the signs for one whole name
    return "", text

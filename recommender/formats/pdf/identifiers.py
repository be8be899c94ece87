"""A PDF's own DOI, arXiv id and year, among all those that it cites."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from recommender.formats.pdf.lines import Line, Stated, is_prose
from recommender.papers import identity

_STAMP = re.compile(r"arXiv:(\S+)(?: \[[\w.-]+\] (\d+ \w+ \d{4})|(?<=v\d)$)")
_OWN = re.compile(r"\bcit(?:e|ation)\b|this (?:article|paper)|©|copyright|received", re.I)
_NO_PAPER = re.compile(r"zenodo|figshare|dryad|osf\.io|\(issn\)|^10\.13039/|/-/dc")
_AT_THE_END = re.compile(r"\b10\.(?:\d{0,9}|\d{4,9}/\S*)$")
_YEAR = r"(?<![\d./-])((?:19|20)\d\d)(?![\d–-]\d)"
_NO_DATE = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+|\S+@\S+|(?i:download|access(?:ed)? date).*")
# Where a year is printed, the surest first.
_YEARS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_YEAR}\)?[,;.]? ?(?:vol(?:ume|\.) ?)?\d{{1,4}} ?[:(,] ?[a-z]?\d"
        rf"|\d,? \({_YEAR}\),? ?\w?\d|\bvol(?:ume|\.) ?\d.{{0,40}}?{_YEAR}"
        rf"|{_YEAR}\W{{1,3}}vol(?:ume|\.)",
        r"(?<!pre-)\bpubli(?:shed|cation)\b.{0,40}?(?:\d\d/\d\d/)?((?:19|20)\d\d)",
        rf"(?:©|ª|copyright).{{0,40}}?{_YEAR}|\bthe authors?(?:\(s\))? {_YEAR}",
        rf"\b(?:accepted|available online)\b.{{0,40}}?{_YEAR}",
        rf"\.,? \({_YEAR}\)\.? [A-Z]|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
        rf"(?: \d[\d–-]*\w*)?,? {_YEAR}"
        rf"|(?:conference|proceedings|workshop|symposium).{{0,80}}?{_YEAR}|{_YEAR}.{{0,30}}conference",
    )
]
_YEARS_TO_WRITE_UP = 5


class Found(NamedTuple):
    value: str = ""
    is_sure: bool = True


def arxiv_stamp(lines: Iterable[Line]) -> tuple[str, str]:
    """Return the id and the day in arXiv's stamp in the margin. Any other arXiv id is cited."""
    stamp = next(filter(None, (_STAMP.match(line.plain) for line in lines)), None)
    return (stamp[1], stamp[2] or "") if stamp else ("", "")


def doi(front: Sequence[Line], later: Sequence[Line], stated: Stated) -> Found:
    """Count the votes for each DOI: in print, in the file's properties, and in Crossmark's link."""
    front = list(takewhile(lambda n: n.plain.lower() not in ("references", "bibliography"), front))
    linked = [(link, _doi_in(link.partition("&")[0])) for link in stated.links]
    in_properties = set(map(_doi_in, stated.identifiers))
    repeated = {_doi_in(line.plain) for line in later}
    known = {found for _, found in linked} | in_properties | repeated
    votes = Counter(_printed(front, position, known) for position in range(len(front)))
    votes.update({found: 1 for found in repeated if votes[found]})  # in every page's foot
    votes.update(dict.fromkeys(in_properties, 2))
    votes.update({found: 3 for link, found in linked if "crossmark" in link})
    del votes[""]
    if not (ranked := votes.most_common()):
        return Found()
    # Figures and parts have the paper's DOI with an ending.
    best = next((own for own, _ in ranked if ranked[0][0].startswith(f"{own}.")), ranked[0][0])
    rivals = (count for other, count in ranked if not other.startswith(best))
    return Found(best, votes[best] > next(rivals, 0))


def _doi_in(text: str) -> str:
    found = identity.find_doi(text)
    return "" if _NO_PAPER.search(found) else found


def _printed(page: Sequence[Line], position: int, known: set[str]) -> str:
    """Return a line's DOI, unless it is cited: within a paragraph or a footnote."""
    line, text = page[position], _unwrapped(page, position, known)
    if not (found := _doi_in(text)):
        return ""
    above = [n for n in page[max(0, position - 1) : position] if line.follows(n)]
    under = [n for n in page[position + 1 : position + 2] if n.follows(line)]
    around = " ".join(near.plain for near in (*above, line, *under))
    is_a_foot = line.is_in_margin and not (above or under or line.text.startswith("{"))
    is_alone = is_a_foot or re.fullmatch(r"(?i:doi:? )?\S+[^.,)]", text)
    is_footnote = any(re.match(r"\{\d+\}", near.text) for near in (*above, line))
    # A line of its own after a full stop is the journal's, as long as no sentence ends in it.
    is_apart = above and above[0].plain.endswith(".") and not (is_prose(text) or text.endswith("."))
    is_cited = not is_alone and (is_footnote or (is_prose(around) and not is_apart))
    return "" if is_cited and not _OWN.search(around) else found


def _unwrapped(page: Sequence[Line], position: int, known: set[str]) -> str:
    """Return a line, with the rest of a DOI that is broken at its end."""
    text = page[position].plain
    for last, line in zip(page[position:], page[position + 1 : position + 3], strict=False):
        if not _AT_THE_END.search(text) or not 0 < line.distance_below(last) < 2.5:
            break
        rest = line.plain.split()[0]
        is_whole = _doi_in(text) in known and text[-1] not in "./-"
        is_a_piece = re.fullmatch(r"(?![A-Z][a-z])(?=.*\d)[\w.()/-]+[,;]?", rest)
        is_broken = (
            text[-1] in "/-_("
            or not _doi_in(text)
            or (text[-1] == "." and is_a_piece and (rest == line.plain or rest[-1] in ".,;"))
        )
        if _doi_in(text + rest) not in known - {""} and (is_whole or not is_broken):
            break
        text += rest
    return text


def year(front: Sequence[Line], later: Sequence[Line], stated: Stated) -> Found:
    """Find the year of publication outside the paper's own sentences, or else take the file's."""
    lines = [*front, *(line for line in later if line.is_in_margin)]
    texts = [
        _NO_DATE.sub("", line.plain)
        for position, line in enumerate(lines)
        if line.is_in_margin or _OWN.search(line.plain) or not _is_in_paragraph(lines, position)
    ]
    for rank, pattern in enumerate(_YEARS):
        found = (match for text in texts for match in pattern.finditer(text))
        if years := [match[match.lastindex or 0] for match in found]:
            return Found(max(years, key=lambda each: (years.count(each), each)))
        if rank == 1 and re.match(_YEAR, stated.published[:4]):
            return Found(stated.published[:4])
    if not re.fullmatch(_YEAR, stated.created):
        return Found()
    # A scan or a download may be decades younger than the paper, as its citations then show.
    cited = [int(y) for line in (*front, *later) for y in re.findall(_YEAR, line.plain)]
    latest = max(
        (each for each in cited if each <= int(stated.created)), default=int(stated.created)
    )
    return (
        Found(stated.created, False)
        if int(stated.created) - latest <= _YEARS_TO_WRITE_UP
        else Found()
    )


def _is_in_paragraph(lines: Sequence[Line], position: int) -> bool:
    line = lines[position]
    is_dated = re.search(
        r"(?i)\b(?:accepted|published|proceedings|doi\.org)\b|\. \(\d{4}\)", line.plain
    )
    above = [near for near in lines[max(0, position - 1) : position] if line.follows(near)]
    return not is_dated and any(is_prose(near.plain) for near in (*above, line))

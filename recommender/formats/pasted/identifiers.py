"""Lists of DOIs, arXiv ids and links."""

import re
from collections.abc import Iterator

from recommender.formats.records import Heading, Item, Problem, Row
from recommender.papers import identity

_MARK = re.compile(r"^\s*(?:[-*+•]|\d{1,4}[.)]|\[\d{1,4}\])\s+")
_LABEL = re.compile(r"\b(doi|arxiv):?\s+(?=\d|[a-z.-]+/\d|http)", re.I)
# What follows a DOI in the address of a publisher's page.
_PAGE_ENDING = re.compile(
    r"(?:/(?:full|abstract|e?pdf|meta|html|fulltext\.html)?|\.pdf|(?<=\d{6})v\d+[\w.-]*)?"
    r"(?:[?#].*)?$"
)


def recognises(start: str) -> bool:
    """Recognise a list of ids and links. A title with its link on the line below is plain text."""
    lines = [line for line in start.split("\n")[:200] if line.strip()]
    listed = [bool(_papers(line)) for line in lines]
    if len(lines) == 2 and len(lines[0].split()) < 3:  # under a header, such as "DOI"
        return listed[1]
    return 2 * sum(listed) > len(lines) and (listed[0] or all(listed[1:3]))


def read(text: str) -> Iterator[Item]:
    is_first = True
    for number, line in enumerate(text.split("\n"), 1):
        if papers := _papers(line):
            yield from (Row(number, fields | {"title derived": "yes"}) for fields in papers)
        elif line.strip() and (is_first or line.startswith("#") or line.rstrip().endswith(":")):
            yield Heading(number)
        elif line.strip():
            yield Problem(number, "The line is not a DOI, an arXiv id or a link.")
        is_first = is_first and not line.strip()


def _papers(line: str) -> list[dict[str, str]]:
    """Read a paper from each word of a line, if every word names one."""
    line = _LABEL.sub(r"\1:", _MARK.sub("", line))
    papers = []
    for word in re.split(r"[\s\"]+|[,;](?=\s|$|10\.\d|http|\d{4}\.)", line):
        if word.strip(",;"):
            if not (fields := _named_by(word.removeprefix("<").rstrip(">,;"))):
                return []
            papers.append(fields)
    return papers


def _named_by(word: str) -> dict[str, str]:
    if re.match(r"(?:doi:)?10\.\d{4,9}/|(?:https?://)?(?:dx\.|www\.)?doi\.org/", word, re.I):
        return {"doi": word}
    if re.match(r"https?://|www\.|arxiv\.org/", word):
        page = re.sub(r"/\d+(?:\?.*)?$", "", word) if "academic.oup.com/" in word else word
        doi = identity.find_doi(_PAGE_ENDING.sub("", page))
        return {"url": word if word.startswith("http") else f"https://{word}", "doi": doi}
    return {"arxiv": word} if "," not in word and identity.find_arxiv_id(word, bare=True) else {}

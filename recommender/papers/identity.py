"""The names by which two records are known to be one paper."""

import hashlib
import json
import re
import unicodedata
from dataclasses import replace
from urllib.parse import unquote

from recommender.papers.cleaning import without_math
from recommender.papers.paper import Paper

_ARXIV_ID = r"(\d{4}\.\d{4,5}(?!\d)|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7}(?!\d))(?:v\d+)?"
_ARXIV_MENTION = re.compile(
    rf"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv(?:\.org)?(?: preprint| id)?[:. ]\s*|^abs/){_ARXIV_ID}",
    re.I,
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
# What publishers' templates hold until the real DOI is known.
_PLACEHOLDER_DOI = re.compile(
    r"nnnn|xxxx|\?\?|^10\.0+/|/(?:[0._-]+|tb[ad]|todo|none|null|n/?a)$|[./]doi$|/1122445\.1122456$"
    r"|\.v0+\.?i0"
)
# Conference sites give orals made-up ids such as "2026-Oral--12-ab", which name no paper.
_OPENREVIEW = re.compile(
    r"openreview\.net/(?:forum|pdf)\?(?:\S*?&)?id=(?!\d{4}-[A-Z][a-z]+-)([\w-]{6,})"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|[+#]+")
_ASCII_WORDS = bytes(c if chr(c).isalnum() else ord(" ") for c in range(256)).lower()
_GENERIC_TITLE_WORDS = re.compile(
    r"(?:(?:a|an|the|of|to|from|for|and|on|in|this|no|not|n|na|none|unknown|untitled|available|tba"
    r"|tbd|preface|foreword|editorials?|introduction|conclusions?|discussion|summary|overview|index"
    r"|abstracts?|contents?|table|front|back|matter|cover|title|page|letters?|editors?|guest|notes?"
    r"|errat(?:um|a)|corrections?|corrigendum|retraction|reply|response|comments?|commentary|news"
    r"|books?|reviews?|reviewers|references|bibliography|appendix|acknowledge?ments?|authors?|s"
    r"|messages?|welcome|general|program|chairs?|committees?|organizing|keynote|invited|talk|call"
    r"|papers?|special|issue|information|board|chapter|part|volume|obituary|memoriam|opening|list"
    r"|closing|concluding|remarks|supplementary|materials?|copyright|related|work|\d+)(?: |$))*"
)
_TELLING_TITLE_WORDS = 3
# Medical databases append the title in its original language.
_TRANSLATION = re.compile(r"(?<=[^\s\[])\s*\[([^\[\]]+)\]\.?$")


def is_of_a_pdf(own_id: str) -> bool:
    """Recognise the id of a PDF's record, which is a digest of the text of its first pages."""
    return bool(re.fullmatch(r"pdf-[0-9a-f]{12}(?:~\d+)?", own_id))


def find_arxiv_id(text: str, *, bare: bool = False) -> str:
    """Find the arXiv id in a link or note, without version.

    With `bare`, the id alone counts too.
    """
    found = _ARXIV_MENTION.search(text)
    if bare and not found:
        found = re.fullmatch(rf"{_ARXIV_ID}(?: \[[\w.-]+\])?", text.strip(), re.I)
    return re.sub(r"\.[a-z]{2}/", "/", found[1].lower()) if found else ""


def find_doi(text: str) -> str:
    found = _DOI.search(unquote(text))
    doi = found[0].rstrip(".,;").lower() if found else ""
    while doi.endswith((")", "]", ">")) and sum(map(doi.count, ")]>")) > sum(map(doi.count, "([<")):
        doi = doi[:-1].rstrip(".,;")  # the bracket is that of the text around it
    return "" if _PLACEHOLDER_DOI.search(doi) else doi


def find_openreview_id(text: str) -> str:
    found = _OPENREVIEW.search(text)
    return found[1] if found else ""


def is_openreview_id(text: str) -> bool:
    """Recognise OpenReview's random ids. A column called "forum" as often holds a venue's name."""
    runs = re.findall(r"[a-z]+|[A-Z]+|\d+", text)
    is_random = len(runs) > 3 and not re.search(r"(?:19|20)\d\d|[a-z]{6}", text)
    return is_random and bool(re.fullmatch(r"[\w-]{8,40}", text, re.ASCII))


def plain_words(text: str) -> list[str]:
    """Split text into words without case, accents or punctuation."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    elif "+" not in text and "#" not in text:  # the same, but quicker
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _WORD.findall(text.casefold())


def digest(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def record_digest(paper: Paper) -> str:
    return digest(json.dumps(paper.to_dict(), sort_keys=True))


def integer_digest(text: str) -> int:
    """Hash text to a number that fits SQLite's and numpy's 64 bits."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8], signed=True)


def title_words(paper: Paper) -> list[str]:
    title = without_math(paper.own_title)
    appended = _TRANSLATION.search(title) if title.rstrip(".").endswith("]") else None
    if appended and len(plain_words(appended[1])) >= _TELLING_TITLE_WORDS:
        title = title[: appended.start()]
    return plain_words(title)


def is_generic(title: list[str]) -> bool:
    return bool(_GENERIC_TITLE_WORDS.fullmatch(" ".join(title)))


def identifiers(paper: Paper) -> dict[str, str]:
    ids = {"doi": find_doi(paper.doi), "arxiv": paper.arxiv_id, "openreview": paper.openreview_id}
    return {kind: value for kind, value in ids.items() if value}


def text_alias(paper: Paper, title: list[str]) -> str:
    """Name a paper by its text; not if it has a generic title with nothing beside it."""
    if not is_generic(title):
        # Many works are called "Deep Learning": a short title needs the first author too.
        author = _surname(paper) if len(title) < _TELLING_TITLE_WORDS else ""
        return f"title:{digest(''.join(title) + '/' + author)}"
    if not paper.own_title and not paper.abstract:  # it is known only by an id or a link
        return f"link:{digest(paper.link)}" if paper.link else ""
    if not paper.own_title:
        return f"text:{digest(' '.join(plain_words(paper.abstract)) or paper.abstract)}"
    if paper.abstract or paper.authors or paper.url:
        content = replace(paper, citation_key="").to_dict() | {"id": ""}
        return f"record:{digest(json.dumps(content, sort_keys=True))}"
    return ""


def _surname(paper: Paper) -> str:
    return "".join(plain_words(paper.authors[0].split(",")[0])[-1:]) if paper.authors else ""

"""The names by which two records are known to be one paper."""

import hashlib
import json
import re
import unicodedata
from urllib.parse import unquote

from recommender.papers.cleaning import without_math
from recommender.papers.paper import Paper

_ARXIV_ID = r"(\d{4}\.\d{4,5}(?!\d)|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7}(?!\d))(?:v\d+)?"
_ARXIV_MENTION = re.compile(
    rf"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv(?:\.org)?(?: preprint| id)?[:. ]\s*|^abs/){_ARXIV_ID}",
    re.I,
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
# Conference sites give orals made-up ids such as "2026-Oral--12-ab", which name no paper.
_OPENREVIEW = re.compile(
    r"openreview\.net/(?:forum|pdf)\?(?:\S*?&)?id=(?!\d{4}-[A-Z][a-z]+-)([\w-]{6,})"
)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|[+#]+")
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


def find_arxiv_id(text: str, *, bare: bool = False) -> str:
    """The arXiv id in a link or note, without version. With `bare`, the id alone counts too."""
    found = _ARXIV_MENTION.search(text)
    if bare and not found:
        found = re.fullmatch(rf"{_ARXIV_ID}(?: \[[\w.-]+\])?", text.strip(), re.I)
    return re.sub(r"\.[a-z]{2}/", "/", found[1].lower()) if found else ""


def find_doi(text: str) -> str:
    found = _DOI.search(unquote(text))
    return found[0].rstrip(".,;").lower() if found else ""


def find_openreview_id(text: str) -> str:
    found = _OPENREVIEW.search(text)
    return found[1] if found else ""


def plain_words(text: str) -> list[str]:
    """Words without case, accents or punctuation."""
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def digest(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def aliases(paper: Paper) -> list[str]:
    """Every name that identifies this paper across files. None is blank or generic."""
    ids = {"doi": paper.doi, "arxiv": paper.arxiv_id, "openreview": paper.openreview_id}
    names = [f"{kind}:{value}" for kind, value in ids.items() if value]
    title = plain_words(without_math(paper.own_title))
    if not _GENERIC_TITLE_WORDS.fullmatch(" ".join(title)):
        # Many works are called "Deep Learning": a short title needs the first author too.
        author = _surname(paper) if len(title) < _TELLING_TITLE_WORDS else ""
        names.append(f"title:{digest(''.join(title) + '/' + author)}")
    elif not paper.own_title:
        names.append(f"text:{digest(' '.join(plain_words(paper.abstract)) or paper.abstract)}")
    elif paper.abstract or paper.authors or paper.url:
        whole = json.dumps(paper.to_dict() | {"id": ""}, sort_keys=True)
        names.append(f"record:{digest(whole)}")
    return names


def _surname(paper: Paper) -> str:
    return "".join(plain_words(paper.authors[0].split(",")[0])[-1:]) if paper.authors else ""

"""How sources say that a paper was retracted or withdrawn, and how Shortlist says it."""

import re

from recommender.papers.cleaning import without_math
from recommender.papers.paper import Paper

_WITHDRAWN = r"(?:retracted|withdrawn)"
_WORK = (
    r"(?:research |arxiv )?"
    r"(?:paper|article|manuscript|submission|preprint|draft|study|work|version|note)"
)
_MARK = rf"{_WITHDRAWN}(?: article| chapter| publication)?"
# "Withdrawn: how teens cope" is a title with a subtitle.
_BEFORE_TITLE = re.compile(
    rf"(?:(?i:[\[(]{_MARK}[\])]:?|notice of retraction:)"
    r"|(?:RETRACTED|WITHDRAWN|REMOVED)(?: ARTICLE| CHAPTER)?(?: ?:| [-–—])"
    rf"|(?i:{_MARK}):(?! +[a-z]+ )) *(?=\S)"
)
_AFTER_TITLE = re.compile(rf" [\[(]{_MARK}(?:\. See [^()]*)?[\])]\.?$", re.I)
_STATUS = re.compile(
    rf"(?i:(?:^|;) ?{_MARK}\.? ?(?:;|$)|^retract(?:ed|ion) in:)|\bRetracted Publication\b"
)
_NOTICE = re.compile(
    "(?:withdrawal statement:? )?(?:"
    + "|".join(
        [
            rf"(?:this {_WORK} was|(?:this|the) {_WORK} (?:has been|is)) {_WITHDRAWN}\b",
            rf"the above article\b.{{0,300}} has been {_WITHDRAWN}\b",
            rf"the authors? ha(?:s|ve) {_WITHDRAWN} (?:this|the|their) {_WORK}",
            rf"(?:ahead of print article )?{_WITHDRAWN}(?:\W*$| by (?:the )?(?:author|publisher))",
        ]
    )
    + ")",
    re.I,
)
# "Withdrawn from ICML" is about a venue, and "a version of the paper" about another one.
_NOT_FROM_A_VENUE = r"(?! from (?!(?:the )?arxiv|(?:publication|consideration)(?! (?:at|in|for) )))"
_ITSELF = rf"(?:this|the|our|my) {_WORK}"
_WITHDRAW = r"\b(?:withdraw(?:n|ing|al of)?|retract(?:ed|ing)?)"
_WITHDRAWAL = re.compile(
    "|".join(
        [
            rf"(?<!of )\b{_ITSELF} (?:ha[sd] been|is being|is|needs to be) (?:\w+ly |now )?"
            rf"(?:{_WITHDRAWN}|withdraw)\b{_NOT_FROM_A_VENUE}",
            r"(?:^|[.;] |(?:note|v\d+): |(?:pages|figures), )\W*"
            rf"(?:{_WORK} (?:is |has been )?)?{_WITHDRAWN}"
            r"(?:\W*$|[.,;:!]| [-(]| (?:by|due|because|owing|for|as|since|pending|at|after|to)\b)",
            rf"{_WITHDRAW} {_ITSELF}\b{_NOT_FROM_A_VENUE}",
            r"\b(?:request withdrawal|withdrawal requested)",
            r"\b(?:removed|withdrawn) by (?:the )?arxiv\b",
        ]
    ),
    re.I,
)
# These may tell of an earlier version, or of one theorem.
_DOUBTFUL_WITHDRAWAL = re.compile(
    rf"(?:(?<!of )\b{_ITSELF} was (?:\w+ly )?{_WITHDRAWN}|{_WITHDRAW} it)\b{_NOT_FROM_A_VENUE}",
    re.I,
)
_STILL_STANDS = re.compile(
    r"\b(?:now|been) (?:fixed|corrected|reinstated)|\b(?:other|remaining) results\b", re.I
)


def without_mark(title: str) -> str:
    """Return the title without the “RETRACTED” that publishers and databases add to it."""
    start = found.end() if (found := _BEFORE_TITLE.match(title)) else 0
    return _AFTER_TITLE.sub("", title[start:])


def is_in_text(title: str, abstract: str) -> bool:
    """Tell whether the title has a publisher's mark, or a notice stands in the abstract's place."""
    return without_mark(title) != title or bool(_NOTICE.match(abstract))


def is_status(text: str) -> bool:
    """Recognise a retraction as a type or a note, as in "Article; Retracted Publication"."""
    return bool(_STATUS.search(text))


def is_in_comment(comment: str) -> bool:
    """Tell whether an arXiv paper's free-text comments withdraw the paper itself."""
    text = " ".join(comment[:2000].split())
    if _WITHDRAWAL.search(text):
        return True
    return bool(_DOUBTFUL_WITHDRAWAL.search(text)) and not _STILL_STANDS.search(text)


def marked_title(paper: Paper) -> str:
    """Return the title as plain text for the eye, marked if the paper is retracted."""
    title = without_math(paper.title)
    return f"RETRACTED: {without_mark(title)}" if paper.retracted else title

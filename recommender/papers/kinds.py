"""Kinds of paper that a reader may ask for, such as orals or trials, and a paper's code."""

import re
from collections.abc import Collection
from typing import Literal, get_args

from recommender.papers.paper import Paper

PaperKind = Literal["oral", "spotlight", "code", "position", "review", "trial"]
KINDS: tuple[PaperKind, ...] = get_args(PaperKind)
NAMES = {
    "oral": "orals",
    "spotlight": "spotlights",
    "poster": "posters",
    "code": "papers with code",
    "position": "position papers",
    "review": "reviews",
    "trial": "trials",
}
# A paper is seldom two of one family, so "orals and spotlights" asks for either.
_FAMILIES = ({"oral", "spotlight", "poster"}, {"code"}, {"position", "review", "trial"})

# Publication types, as PubMed, Scopus, OpenAlex and Semantic Scholar spell them.
REVIEW_TYPE = re.compile(r"(?:systematic |scoping )?review|(?:network )?meta-?analysis", re.I)
_TRIAL_TYPE = re.compile(r"[\w ]*trial(?:, .*)?", re.I)
_POSITION_TITLE = re.compile(r"position(?: paper)?\s?[:–—]|.*\bposition (?:paper|statement)", re.I)
_REVIEW_TITLE = re.compile(
    r"(?:^|[:.?–—] ?|- )(?:an? (?:[\w-]+ ){0,2}?|systematic |scoping |narrative |literature )"
    r"(?:(?<!peer )(?<!chart )(?<!retrospective )review|meta-analysis|(?P<survey>survey))"
    r"(?: (?:of|on|and)\b|[.:]|$)",
    re.I,
)
_POLL = re.compile(r"respon(?:dent|se rate)|questionnaire|participant|interview|telescope", re.I)
_REVIEW_TEXT = re.compile(r"\b[Tt]his (?:systematic |narrative )?(?:review|meta-analysis)\b")
_DESIGN = r"(?:randomi[sz]ed|double-blind|placebo-controlled)"
_TRIAL_TITLE = re.compile(
    rf"\b{_DESIGN}\b[^:.]{{0,80}}\b(?:trial|study|comparison)\b(?! (?:design|protocol))"
    r"|\ba phase \w+ trial",
    re.I,
)
_TRIAL_TEXT = re.compile(
    r"\b(?:were (?:then )?|we )(?:randomi[sz]ed|randomly (?:assigned|allocated))"
    rf"|\b(?:an?|this) (?:[\w-]+,? ){{0,4}}{_DESIGN},? (?:[\w-]+,? ){{0,5}}(?:trial|study)\b",
    re.I,
)
_OF_PEOPLE = re.compile(
    r"\b(?:patients|participants|subjects|volunteers|children|adults|women|men)\b"
)

_ADDRESS = re.compile(
    r"(?:https?://|\b(?=(?:github|gitlab)\.com/|anonymous\.4open))"
    r"(?:[\w-]+\.)+[a-z]{2,}(?:/[\w./~%#?=&+@:-]*)?",
    re.A,
)
_REPOSITORY = re.compile(
    r"(?:https?://)?(?:www\.)?"
    r"(?:github\.com|gitlab\.[\w.]+|bitbucket\.org|codeberg\.org|anonymous\.4open\.science)/\w"
)
_OF_CODE = re.compile(r"\b(?:code(?:s|base)?|implementations?|software|package)\b[^.]*$", re.I)


def kinds_of(paper: Paper) -> list[PaperKind]:
    """List what a paper is, by what its source states, or else by its own words."""
    title, types = paper.own_title.lower(), paper.publication_types
    is_review = any(map(REVIEW_TYPE.fullmatch, types)) or _calls_itself_review(paper)
    is_trial = any(map(_TRIAL_TYPE.fullmatch, types)) or (not is_review and _reports_trial(paper))
    found = {
        "oral": paper.presentation == "oral",
        "spotlight": paper.presentation == "spotlight",
        "code": code_link(paper),
        "position": "position" in paper.track.lower() or _POSITION_TITLE.match(title),
        "review": is_review,
        "trial": is_trial,
    }
    return [kind for kind in KINDS if found[kind]]


def _calls_itself_review(paper: Paper) -> bool:
    """Tell a review by its words. A survey may as well be one of people, or of the sky."""
    if found := _REVIEW_TITLE.search(paper.own_title):
        return not (found["survey"] and _POLL.search(paper.abstract))
    return bool(_REVIEW_TEXT.search(paper.abstract))


def _reports_trial(paper: Paper) -> bool:
    """Tell a trial by its words, unlike a protocol, or a method for trials."""
    title, text = paper.own_title, paper.abstract
    if "protocol" in title.lower():
        return False
    may_be = "andom" in text or "blind" in text  # far quicker than the patterns
    return bool(
        _TRIAL_TITLE.search(title)
        or (may_be and _TRIAL_TEXT.search(text) and _OF_PEOPLE.search(text))
    )


def in_families(wanted: Collection[str]) -> list[list[str]]:
    """Group kinds so that a paper has to be of one kind in each group."""
    groups = ([kind for kind in NAMES if kind in family and kind in wanted] for family in _FAMILIES)
    return [group for group in groups if group]


def named(kinds: Collection[str]) -> str:
    return " or ".join(NAMES[kind] for kind in kinds)


def code_link(paper: Paper) -> str:
    """Return the address of a paper's code: the one that its source states, or its abstract's."""
    return paper.code_url or find_code(" ".join([paper.abstract, ".", *paper.links]))


def find_code(text: str) -> str:
    """Find a repository's address, or else one that its sentence says is for code."""
    found = list(_ADDRESS.finditer(text)) if "/" in text else []
    said = (m for m in found if _OF_CODE.search(text, max(0, m.start() - 120), m.start()))
    if not (first := next((m for m in found if _REPOSITORY.match(m[0])), None) or next(said, None)):
        return ""
    address = first[0].rstrip(".:?")
    return address if address.startswith("http") else f"https://{address}"

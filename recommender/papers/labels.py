"""Sentences, a label for a paper without a title, and short forms."""

import re
from collections.abc import Iterable
from itertools import count

from recommender.errors import ShortlistError
from recommender.papers.cleaning import tidy, without_math
from recommender.papers.paper import Paper
from recommender.papers.retractions import marked_title

_SENTENCE_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bal\.)(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？])"
    r"|(?<=\.;) (?=[A-Z])"  # some exporters put ";" between sections
)
_ANNOUNCEMENT = re.compile(
    r"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|develop|design|release|instantiate)\b:? "
    r"|\bby (?:introducing|proposing) "
)
_CLAIM = re.compile(
    r"\b(?:[Ww]e|[Tt]his (?:paper|work)) (?:\w+ )?(?:stud(?:y|ies)|investigates?|shows?|generate"
    r"|demonstrat(?:e|ing)|identif(?:y|ies)|analy[sz]es?|provides?|examines?|explores?|asks?)"
    r"(?: that| whether)?:? "
)
# A coined name has a second capital or a digit: DyLLM, KVP, ARC-Decode, Any3D.
_NAME = r"[A-Z][a-z]*-?[A-Z0-9][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*"
_NAMINGS = [
    re.compile(rf"(?P<long>[^,.():]{{3,90}}) \((?P<name>{_NAME})\)(?:[,:] (?P<rest>.*))?"),
    re.compile(rf"(?P<name>{_NAME}|[A-Z][a-z]+) \((?P<long>[^()]+)\)(?P<rest>.*)"),
    re.compile(rf"(?P<name>{_NAME}|[A-Z][a-z]+)(?:[,:] |\s?[—–]\s?)(?P<rest>.*)"),
    re.compile(rf"(?P<rest>.*?),? (?:called|named|termed|dubbed) (?P<name>{_NAME})"),
    re.compile(rf"(?P<rest>an? [^,.]{{10,120}}), (?P<name>{_NAME})[,.]"),
]
_CLAUSE_END = re.compile(r"[,;:.?!](?:\s|$)|[，。；]|\s?—| \((?![A-Z]\w+\))| (?:that|which) ")
_DANGLING = re.compile(
    r"(?:\s+(?:a|an|the|of|for|to|in|on|by|with|and|or|via|from|as|at|is|are|can|be|by \w+ing))+$"
)
_LABEL_LENGTH = 80
# How the parts of a structured abstract are headed.
ABSTRACT_PART = re.compile(
    r"(?:background|introduction|context|importance|objective|aim|purpose|design|setting|method"
    r"|material|participant|patient|intervention|main outcome|outcome|measure|result|finding"
    r"|discussion|conclusion|interpretation|limitation|significance|funding|trial registration"
    r"|motivation|availability)s?\b",
    re.I,
)

NAME_LENGTH = 80


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def derive_label(abstract: str) -> str:
    """Make a stand-in for a title: "Name: what it is" where the abstract names its method."""
    parts = sentences(without_math(abstract))
    announced = [s[m.end() :] for s in parts if (m := _ANNOUNCEMENT.search(s))]
    for statement in announced:
        for naming in _NAMINGS:
            if found := naming.match(statement):
                description = found.groupdict().get("long") or found["rest"]
                if len(description.split()) < 3 and found["rest"]:
                    description = found["rest"]
                return f"{found['name']}: {_first_clause(description)}"
    claimed = [s[m.end() :] for s in parts if (m := _CLAIM.search(s))]
    statement = next((s for s in announced + claimed + parts if len(s.split()) > 4), abstract)
    label = _first_clause(statement)
    return label[:1].upper() + label[1:] if label.split(" ")[0].islower() else label


def _first_clause(statement: str) -> str:
    statement = re.sub(r"^[,: ]*(?:(?:an?|the|which|novel|new) )*", "", statement) or statement
    # The first few words seldom say enough, so a clause that ends among them runs on.
    end = _CLAUSE_END.search(statement, min(36, len(statement) - 1))
    clause = statement[: end.start()] if end and end.start() else statement
    return shorten(_DANGLING.sub("", clause[: 2 * _LABEL_LENGTH]), _LABEL_LENGTH)


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return _DANGLING.sub("", text[:length].rsplit(" ", 1)[0]).rstrip(",:;") + "…"


def glance(paper: Paper) -> tuple[str, str, str]:
    """Return enough of a paper's title, citation and abstract to see whether it was read right."""
    people = shorten("; ".join(paper.authors), 70)
    source = [people, str(paper.year or ""), shorten(paper.venue, 50), paper.doi]
    return (
        shorten(marked_title(paper), 150),
        " · ".join(filter(None, source)),
        shorten(without_math(paper.abstract), 90),
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def checked_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= NAME_LENGTH:
        raise ShortlistError(f"A name needs between 1 and {NAME_LENGTH} characters.")
    return name


def free_name(wanted: str, taken: Iterable[str]) -> str:
    folded = {name.casefold() for name in taken}
    names = (f"{wanted[: NAME_LENGTH - 10]} ({n})" if n > 1 else wanted for n in count(1))
    return next(name for name in names if name.casefold() not in folded)

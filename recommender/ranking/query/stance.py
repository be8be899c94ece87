"""What a sentence says of each of its parts: that it is wanted, refused, or beside the point."""

import re
from typing import Literal, NamedTuple

from recommender.ranking.query.cues import CLAUSE_START, CUE, FINITE_VERB, TITLE
from recommender.text import tokens
from recommender.text.vocabulary import Usage

Stance = Literal["mentioned", "asked", "refused", "background", "doubted", "aside"]

_STANCES: dict[str, Stance] = {
    "late_refusal": "refused",
    "refusal": "refused",
    "doubt": "refused",
    "request": "asked",
    "leisure": "aside",
    "section": "aside",
    "background": "background",
    "negation": "doubted",
}
_ABOUT_THE_WRITER = ("leisure", "background", "negation")
_ITEM_END = re.compile(r"[,;)](?: |$)|$")
# "no video, audio or speech" refuses all three, and "no video, diffusion models" only the first.
_CLOSED_LIST = re.compile(r"(?:[^,;]{1,30}, ){1,20}[^,;]{0,30}\bn?or [^,;]+|[^,;(]*\([^()]*\)")
# So does "Skip video, audio and speech".
_ORDERED_LIST = re.compile(
    r"(?:please )?(?:skip|exclude|ignore|omit|avoid) (?:[^,;]{1,30}, ){1,20}[^,;]*\band [^,;]+",
    re.I,
)
_NEW_CLAUSE = re.compile(r"; |, (?:and |just |only )?(?:on|in|about|just|only|more|I|we|my)\b|\)")
_BACK = re.compile(r"(?<=\w )(?:it|them|that) (?:again|any ?more)\b")
_NOT_A = re.compile(r"not (?:\w+ )?an? ", re.I)
_NEGATIVE = re.compile(
    r"(?<![a-z])(?:no-go|not?|never|less|least|low(?:er|est)?(?= priority| relevance| interest|$)"
    r"|outside|out of|off.topic|exclu\w+|avoid|skip|ignored?|reject\w*|discard|drop|dislikes?"
    r"|negative|deprioriti[sz]e\w*|filter(?:ed)? (?:\w+ )?out|b(?:lack|lock)list|irrelevant"
    r"|un(?:wanted|interesting|related))(?![a-z-])|n['’]t\b"
    r"|^(?:score\W+)?[01] ?[-–] ?[1-4]\b",  # the lowest band of a scale
    re.I,
)
_OF_A_LABEL = frozenset(
    tokens.terms("keywords terms topics scope priority interest relevant score auto want list")
)
_WRITER = re.compile(r"(?:I|we)\b", re.I)
# "I have started working on", and not "I get policies trained in simulation to work on"
_JUST_AFTER_THE_WRITER = re.compile(
    r"\b(?:I|we|s?he|they|my|our|his|her)\b\S* (?:\S+ ){0,4}$", re.I
)
# What follows describes papers, as in "methods that do not need labels".
_RELATIVE = re.compile(
    r"\b(?:that|which|who) (?:(?!I |we |s?he |they )\w+ )?$|\b(?:when|where|why|if|whose) [^,;]*$"
    r"|\b(?i:before|after|since) $"
)
_PREPOSITION = re.compile(r"(?:out|than|of|from)$")
_TASK = re.compile(r"(?:^|[,;:] )\w+ing [^,;:]*$")  # "training transformers without …"
_ANYWHERE = tokens.terms("no not than of more much many")  # papers put these before any word
_AVOIDING = tokens.terms("avoid mitigate prevent overcome reduce alleviate without")
# Where too few papers have a word to tell: what methods typically avoid or do without.
_ENOUGH = 30
_SPARING = tokens.terms("avoid without less fewer")
_TROUBLE = re.compile(
    r"\b(?:(?!learning)\w{3,}ing|labels?|supervision|collapse|bias|errors?|memory|parameters)\b"
    r"(?! papers)",
    re.I,
)
_POINTING = frozenset(tokens.terms("following topics areas subjects fields things"))
_A_SUBJECT = 0.02  # the least topicality of one
_CLAUSE = 300  # letters, at most
_HEADING = 80  # letters, at most
_TERSE = 5  # words. A longer "no …" or "without …" is part of a statement


class Span(NamedTuple):
    stance: Stance
    text: str
    is_doubtful: bool = False  # a refusal by a small word, such as "no"


def is_heading(line: str, has_bullets: bool = False) -> bool:
    """Tell whether a line says how to take those below, as "Not interested in:" does."""
    label = f"{line.strip().rstrip(':')}:"
    if len(label) > _HEADING or not (
        cues := [c for c in CUE.finditer(label) if c.lastgroup in _STANCES]
    ):
        return False
    kind, rest = cues[-1].lastgroup, tokens.content_terms(label[cues[-1].end() :])
    if line.endswith(":"):
        return kind == "refusal" or _POINTING.issuperset(rest)
    is_marked = has_bullets or line.isupper() or (kind != "section" and line[0].isupper())
    return is_marked and cues[-1].start() == 0 and not rest


def is_negative(label: str) -> bool:
    """Tell whether a label refuses what it heads: "Outside my scope", not "Negative sampling"."""
    rest, found = _NEGATIVE.subn(" ", label.strip())
    return bool(found) and (_OF_A_LABEL | _POINTING).issuperset(tokens.content_terms(rest))


def has_label(line: str, kind: str = "") -> bool:
    """Tell whether a line starts with a cue (of this kind) and a colon: "Not relevant: …"."""
    cue = CUE.match(line)
    return bool(cue and line.startswith(":", cue.end()) and kind in ("", cue.lastgroup))


def spans(sentence: str, usage: Usage, is_personal: bool) -> list[Span]:
    """Cut a sentence into wanted, refused and doubtful spans.

    A sentence that is not `is_personal` makes a claim, and says nothing about its writer.
    """
    found: list[Span] = []
    stance: Stance = "mentioned"
    before: Stance = "mentioned"  # what holds again after a refusal
    name, start, end = "", 0, len(sentence)

    def close(at: int) -> None:
        found.append(Span(stance, sentence[start : min(at, end)], name == "doubt"))
        if end < at:
            found.append(Span(before, sentence[end:at]))

    for cue in CUE.finditer(sentence):
        kind, current = cue.lastgroup or "", stance if cue.start() < end else before
        if current == "background" and _NOT_A.match(sentence, cue.start()):
            kind = "negation"  # "a biologist, not an ML person"
        elif (
            kind == "refusal" and is_personal and _BACK.search(sentence, cue.end(), cue.end() + 30)
        ):
            kind = "negation"  # "I did X and never want to see it again"
        if not _takes_effect(cue, kind, current, usage, is_personal):
            continue
        first = cue.start()
        if kind in ("late_refusal", "leisure", "negation"):  # these cover the words before them too
            first = _clause_start(cue, start)
            if kind == "negation" and first == start and name == "request":
                continue  # "I study why networks do not overfit"
        close(first)
        before = "asked" if current == "asked" else "mentioned"
        name, stance = kind, _STANCES.get(kind, "mentioned")
        if kind == "late_refusal":
            found.append(Span("refused", sentence[first : cue.start()]))
            stance = "mentioned"
        start = first if stance in ("aside", "doubted", "background") else cue.end()
        end = _scope_end(sentence, cue)
    close(len(sentence))
    return [span for span in found if tokens.content_terms(span.text)]


def _clause_start(cue: re.Match[str], earliest: int) -> int:
    """Find where the clause begins that the cue speaks of.

    One that names nothing, as in "I did that for years but have moved on", means the one before.
    """
    sentence, kind = cue.string, cue.lastgroup
    earliest = max(earliest, cue.start() - _CLAUSE)
    is_of_the_writer = cue[0].endswith(" me") and CLAUSE_START.match(sentence, cue.start())
    if is_of_the_writer or _BACK.search(sentence, cue.end(), cue.end() + 30):
        return earliest  # "Graphs, on the other hand, leave me cold"
    starts = [found.start() for found in CLAUSE_START.finditer(sentence, earliest, cue.start())]
    end = cue.end() if kind == "late_refusal" else _scope_end(sentence, cue)
    for start in reversed(starts):
        others = f"{sentence[start : cue.start()]} {sentence[cue.end() : end]}"
        if kind == "leisure" or tokens.content_terms(others):
            return start
    return earliest


def _takes_effect(
    cue: re.Match[str], kind: str, current: Stance, usage: Usage, is_personal: bool
) -> bool:
    is_personal = is_personal or current == "background" or bool(TITLE.search(cue[0]))
    if kind in _ABOUT_THE_WRITER and not (is_personal or cue.string.startswith(":", cue.end())):
        return False
    if kind == "negation" and (current == "refused" or _RELATIVE.search(_before(cue))):
        return False
    if current == "refused" and not _starts_anew(cue) and has_label(cue.string, "refusal"):
        return False  # "Not relevant: circuits, except those that learn"
    if kind == "turn":
        return current in ("refused", "background", "doubted", "aside")
    if kind == "relative":
        return current == "background"
    opens_clause = bool(CLAUSE_START.match(cue.string, cue.start()) or _WRITER.match(cue[0]))
    if current in ("doubted", "aside"):
        return kind == "refusal" or (kind == "request" and current == "doubted" and opens_clause)
    if current == "refused" and not opens_clause:  # "not interested in papers that focus on video"
        return False
    if kind == "request" and current != "background" and not opens_clause:
        return is_personal and bool(_JUST_AFTER_THE_WRITER.search(_before(cue)))
    return kind != "doubt" or _refuses(cue, usage, is_personal)


def _starts_anew(cue: re.Match[str]) -> bool:
    """Tell whether the writer speaks again, or another label follows."""
    return bool(_WRITER.match(cue[0])) or cue.string.startswith(":", cue.end())


def _item_end(cue: re.Match[str]) -> re.Match[str]:
    return _ITEM_END.search(cue.string, cue.end(), cue.end() + _CLAUSE) or cue


def _before(cue: re.Match[str]) -> str:
    return cue.string[max(0, cue.start() - 60) : cue.start()]


def _scope_end(sentence: str, cue: re.Match[str]) -> int:
    if cue.lastgroup in ("doubt", "negation"):
        ordered = _ORDERED_LIST.match(sentence) if cue.start() <= len("please ") else None
        listed = ordered or _CLOSED_LIST.match(sentence, cue.end())
        return (listed or _item_end(cue)).end()
    if cue.lastgroup != "refusal" or (cue.start() == 0 and sentence.startswith(":", cue.end())):
        return len(sentence)
    is_label = sentence.startswith(":", cue.end())
    for clause in _NEW_CLAUSE.finditer(sentence, cue.end()):
        if clause[0] == ")" and "(" in sentence[cue.end() : clause.start()]:
            continue
        if clause[0] != "; " or not is_label:
            return clause.start()
    stated = FINITE_VERB.search(sentence, cue.end())  # "not interested in video, audio is my field"
    comma = sentence.rfind(",", cue.end(), stated.start()) if stated else -1
    return comma if comma >= 0 else len(sentence)


def _refuses(cue: re.Match[str], usage: Usage, is_personal: bool) -> bool:
    """Tell whether a small word such as "no" or "without" turns down what follows it."""
    sentence = cue.string
    scope = sentence[cue.end() : _item_end(cue).start()]
    scope = re.split(r"\b(?:but|and|or|nor|please)\b|\(", scope)[0]
    terms = tokens.content_terms(scope)
    if not terms or len(terms) > _TERSE or FINITE_VERB.search(scope):
        return False
    is_inside = not CLAUSE_START.match(sentence, cue.start()) or _PREPOSITION.search(cue[0])
    is_statement = len(sentence.split()) > 2 * _TERSE or FINITE_VERB.search(sentence)
    if is_inside and is_statement and not is_personal:
        return False
    word = tokens.terms(re.sub("w/o|with no", "without", cue[0]).removesuffix(" from"))[-1]
    is_task = word == "without" and _TASK.search(_before(cue))
    if is_task and usage.topicality(usage.vocabulary.column(terms[0])) < _A_SUBJECT:
        return False
    if usage.papers_with(terms[0]) < _ENOUGH and word in _SPARING and _TROUBLE.search(scope):
        return False
    return not _papers_say(word, terms[0], usage)


def _papers_say(word: str, term: str, usage: Usage) -> bool:
    """Tell whether papers put this word before a term.

    Nobody writes "avoid video" in a paper, and many write "avoid forgetting".
    """
    frequency = usage.papers_with(term)
    if word not in _AVOIDING:
        return usage.papers_with(word, term) > (frequency / 30 if word in _ANYWHERE else 1)
    alike = _AVOIDING if word == "avoid" else [word]
    said = sum(usage.papers_with(cue, term) for cue in alike) + usage.papers_with(term, "free")
    return said > frequency / 100

"""What a sentence says of each of its parts: that it is wanted, refused, or beside the point."""

import re
from typing import Literal, NamedTuple

from recommender.ranking.query.cues import CLAUSE_START, CUE, FINITE_VERB
from recommender.text import tokens
from recommender.text.usage import Usage

# Background counts only where nothing else is found, and an aside never does.
Stance = Literal["plain", "asked", "refused", "background", "aside"]

_STANCES: dict[str, Stance] = {
    "late_refusal": "refused",
    "refusal": "refused",
    "doubt": "refused",
    "request": "asked",
    "leisure": "aside",
    "section": "aside",
    "background": "background",
    "negation": "aside",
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
_HEADING = 80  # letters, at most
_TERSE = 5  # words. A longer "no …" or "without …" is part of a statement


class Span(NamedTuple):
    stance: Stance
    text: str
    is_doubtful: bool = False  # a refusal by a small word, such as "no"


def is_heading(line: str, has_bullets: bool = False) -> bool:
    """Whether it says how to take the lines below, as "Not interested in:" or "Interests" do."""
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


def spans(sentence: str, usage: Usage, is_personal: bool) -> list[Span]:
    """A sentence that is not `is_personal` makes a claim, and says nothing about its writer."""
    found: list[Span] = []
    stance: Stance = "plain"
    before: Stance = "plain"  # what holds again after a refusal
    name, start, end = "", 0, len(sentence)

    def close(at: int) -> None:
        found.append(Span(stance, sentence[start : min(at, end)], name == "doubt"))
        if end < at:
            found.append(Span(before, sentence[end:at]))

    for cue in CUE.finditer(sentence):
        kind, current = cue.lastgroup or "", stance if cue.start() < end else before
        if not _takes_effect(cue, current, usage, is_personal):
            continue
        first = cue.start()
        if kind in ("late_refusal", "leisure"):  # these also cover the words before them
            starts = CLAUSE_START.finditer(
                sentence, start, max(start, first - 3 * (kind != "leisure"))
            )
            first = max(
                (s.start() for s in starts if s.start() < cue.start() or kind == "leisure"),
                default=start,
            )
        close(first)
        before = "asked" if current == "asked" else "plain"
        name, stance = kind, _STANCES.get(kind, "plain")
        if kind == "late_refusal":
            found.append(Span("refused", sentence[first : cue.start()]))
            stance = "plain"
        start = first if stance in ("aside", "background") else cue.end()
        end = _scope_end(sentence, cue)
    close(len(sentence))
    return [span for span in found if tokens.content_terms(span.text)]


def _takes_effect(cue: re.Match[str], current: Stance, usage: Usage, is_personal: bool) -> bool:
    kind = cue.lastgroup
    if kind in _ABOUT_THE_WRITER and not (is_personal or cue.string.startswith(":", cue.end())):
        return False
    if kind == "turn":
        return current in ("refused", "background", "aside")
    if kind == "relative":
        return current == "background"
    if current == "aside":
        return kind == "refusal" or (kind == "request" and _follows_negation(cue))
    opens_clause = CLAUSE_START.match(cue.string, cue.start()) or re.match(
        r"(?:I|we)\b", cue[0], re.I
    )
    if current == "refused" and not opens_clause:  # "not interested in papers that focus on video"
        return False
    if kind == "request" and current == "plain" and not (is_personal or opens_clause):
        return False
    return kind != "doubt" or _refuses(cue, usage, is_personal)


def _follows_negation(cue: re.Match[str]) -> bool:
    return any(
        earlier.lastgroup == "negation" for earlier in CUE.finditer(cue.string, 0, cue.start())
    )


def _scope_end(sentence: str, cue: re.Match[str]) -> int:
    if cue.lastgroup in ("doubt", "negation"):
        ordered = _ORDERED_LIST.match(sentence) if cue.start() <= len("please ") else None
        listed = ordered or _CLOSED_LIST.match(sentence, cue.end())
        return (listed or _ITEM_END.search(sentence, cue.end()) or cue).end()
    if cue.lastgroup != "refusal":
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
    """Whether a small word such as "no" or "without" turns down what follows it."""
    sentence = cue.string
    scope = sentence[cue.end() : (_ITEM_END.search(sentence, cue.end()) or cue).start()]
    scope = re.split(r"\b(?:but|and|or|nor|please)\b|\(", scope)[0]
    terms = tokens.content_terms(scope)
    if not terms or len(terms) > _TERSE or FINITE_VERB.search(scope):
        return False
    is_inside = not CLAUSE_START.match(sentence, cue.start()) or _PREPOSITION.search(cue[0])
    is_statement = len(sentence.split()) > 2 * _TERSE or FINITE_VERB.search(sentence)
    if is_inside and is_statement and not is_personal:
        return False
    word = tokens.terms(re.sub("w/o|with no", "without", cue[0]).removesuffix(" from"))[-1]
    is_task = word == "without" and _TASK.search(sentence, max(0, cue.start() - 60), cue.start())
    if is_task and usage.topicality(usage.vocabulary.column(terms[0])) < _A_SUBJECT:
        return False
    if usage.papers_with(terms[0]) < _ENOUGH and word in _SPARING and _TROUBLE.search(scope):
        return False
    return not _papers_say(word, terms[0], usage)


def _papers_say(word: str, term: str, usage: Usage) -> bool:
    """Nobody writes "avoid video" in a paper, and many write "avoid forgetting"."""
    having = usage.papers_with(term)
    if word not in _AVOIDING:
        return usage.papers_with(word, term) > (having / 30 if word in _ANYWHERE else 1)
    alike = _AVOIDING if word == "avoid" else [word]
    said = sum(usage.papers_with(cue, term) for cue in alike) + usage.papers_with(term, "free")
    return said > having / 100

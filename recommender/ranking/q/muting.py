"""Parse interest text: its separate interests, what it turns down, and +/- words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from recommender.errors import ShortlistError
from recommender.papers.cleaning import tidy
from recommender.text import tokens

MAX_LENGTH = 50_000
MAX_INTERESTS = 100  # each is a ranking of its own

_BULLET = re.compile(r"^\s*(?:[-*•+]|\d+[.)])\s+")
_OPERATOR = re.compile(r'(?<![^\s,;])([+-])(?:["“]([^"“”]{1,200})["”]|([^\W\d_][\w-]*)(?!\S*[=/]))')
_SCOPE = r"(?P<subject>.+?)(?=[.;!?](?:\s|$)|,? but\b|, I\b|$)"
_REFUSAL = re.compile(
    r"(?:\b(?:but|and) )?(?:\b(?:I am|I['’]m|we are|I|we) )?"
    r"(?:\b(?:not|less) (?:\w+ )?interested in|\bn['’]t interested in|\buninterested in|\bdislike"
    r"|\b(?:have )?no interest in|\bdo(?: not|n['’]?t) (?:like|want|care (?:about|for))|\btired of"
    r"|\bnothing (?:about|on)|\bno papers (?:about|on)|不感兴趣[:：]|不想看)\s*:?\s*" + _SCOPE,
    re.I,
)
# In pasted prose "but not" is part of an argument; in a short line it is an instruction.
_TERSE_REFUSAL = re.compile(
    r"(?:(?:^|[,;] |\()(?:not(?! only)|avoid|exclude)|\b(?:but not|except(?: for)?|excluding))\b:? "
    + _SCOPE,
    re.I,
)
_CHINESE_REFUSAL = re.compile(r"我?对(?P<subject>[^，。；对]{1,40})(?:不感|没有?)兴趣")
_PREAMBLE = re.compile(
    r"\b(?:(?:I am|I['’]m|we are) )?(?:\w+ly |also |very )?(?:interested in|curious about)\b"
    r"|\b(?:I|we) (?:\w+ly |also )?(?:like|love|work on|care about|want to read about|follow)\b"
    r"|\b(?:I am|I['’]m) (?:looking for|working on)\b"
    r"|^(?:my )?(?:research )?interests?(?::| are\b| include\b)"
    r"|我对|感兴趣",
    re.I,
)
_TERSE_WORDS = 12


@dataclass(frozen=True)
class Query:
    interests: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()  # lowered
    required: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()  # left out
    muted: tuple[str, ...] = ()  # words and phrases that count for nothing


def parse(text: str, muted: Sequence[str] = ()) -> Query:
    """Raises ShortlistError where the text is past a limit."""
    if len(text) > MAX_LENGTH:
        limit = f"{MAX_LENGTH:,} characters"
        raise ShortlistError(f"The interest text is longer than the limit of {limit}.")
    interests: list[str] = []
    unwanted: list[str] = []
    signed: dict[str, list[str]] = {"+": [], "-": []}

    def take_operator(found: re.Match[str]) -> str:
        words = found[2] or found[3]
        signed[found[1]].append(words)
        return words if found[1] == "+" else ""

    def take_refusal(found: re.Match[str]) -> str:
        unwanted.append(found["subject"])
        return ""

    for passage in _passages(text):
        passage = _OPERATOR.sub(take_operator, passage)
        is_terse = len(passage.split()) <= _TERSE_WORDS
        passage = _CHINESE_REFUSAL.sub(take_refusal, _REFUSAL.sub(take_refusal, passage))
        if is_terse:
            passage = _TERSE_REFUSAL.sub(take_refusal, passage)
        passage = tidy(_PREAMBLE.sub(" ", passage)).strip(" ,;.:")
        if passage and passage not in interests:
            interests.append(passage)
    if len(interests) > MAX_INTERESTS:
        advice = "add a long list of titles as papers you like"
        raise ShortlistError(f"That is more than the limit of {MAX_INTERESTS} interests; {advice}.")
    parts = interests, unwanted, signed["+"], signed["-"], _with_their_words(muted, text)
    return Query(*map(tuple, parts))


def without(text: str, muted: Sequence[str]) -> str:
    """The text with gaps for muted words, which must not act through its embedding either."""
    for unwanted in filter(None, map(tokens.terms, muted)):
        spans = list(tokens.spans(text))
        terms = [tokens.term(text[start:end]) for start, end in spans]
        for first in range(len(terms)):
            if terms[first : first + len(unwanted)] == unwanted:
                start, end = spans[first][0], spans[first + len(unwanted) - 1][1]
                text = text[:start] + ",".ljust(end - start) + text[end:]
    return text


def _with_their_words(muted: Sequence[str], text: str) -> list[str]:
    """A muted phrase takes its words with it, but for those that the text also uses elsewhere."""
    still_wanted = {*tokens.terms(without(text, muted)), *tokens.STOP_WORDS} if muted else set()
    words = (word for phrase in muted for word in tokens.words(phrase))
    return [*muted, *(word for word in words if tokens.term(word) not in still_wanted)]


def _passages(text: str) -> list[str]:
    """A line each, but for wrapped paragraphs, and for lists under a line such as "Avoid:"."""
    passages: list[str] = []
    for paragraph in re.split(r"\n\s*\n", text.replace("\r\n", "\n")):
        lines = [line for line in paragraph.split("\n") if line.strip()]
        if _is_wrapped(lines):
            lines = [" ".join(lines)]
        if len(lines) > 1 and all(line.startswith("-") for line in lines) and not passages:
            lines = [line[1:] for line in lines]  # bullets typed without their space
        lead = ""
        for line in (tidy(_BULLET.sub("", line)) for line in lines):
            if line.endswith(":") and len(lines) > 1:
                refuses = any(r.search(f"{line} x") for r in (_REFUSAL, _TERSE_REFUSAL))
                lead = f"{line} " if refuses else ""
            else:
                passages.append(lead + line)
    return passages


def _is_wrapped(lines: list[str]) -> bool:
    breaks = list(pairwise(lines))
    mid_sentence = sum(len(a) > 45 and a.rstrip()[-1] not in ".?!" for a, _ in breaks)
    has_sentences = bool(re.search(r"\.(?:\s|$)", " ".join(lines)))
    is_list = any(_BULLET.match(line) for line in lines)
    return has_sentences and not is_list and mid_sentence > len(breaks) / 2

"""Read interest text: its separate interests, what it turns down, and +/- words."""

import re
from dataclasses import dataclass
from itertools import pairwise

from recommender.papers.cleaning import tidy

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
class Wishes:
    interests: list[str]
    unwanted: list[str]  # lowered
    required: list[str]
    excluded: list[str]  # left out


def read_wishes(text: str) -> Wishes:
    wishes = Wishes([], [], [], [])

    def take_operator(found: re.Match[str]) -> str:
        words = found[2] or found[3]
        (wishes.required if found[1] == "+" else wishes.excluded).append(words)
        return words if found[1] == "+" else ""

    def take_refusal(found: re.Match[str]) -> str:
        wishes.unwanted.append(found["subject"])
        return ""

    for passage in _passages(text):
        passage = _OPERATOR.sub(take_operator, passage)
        is_terse = len(passage.split()) <= _TERSE_WORDS
        for refusal in (_REFUSAL, _CHINESE_REFUSAL, *[_TERSE_REFUSAL] * is_terse):
            passage = refusal.sub(take_refusal, passage)
        passage = tidy(_PREAMBLE.sub(" ", passage)).strip(" ,;.:")
        if passage and passage not in wishes.interests:
            wishes.interests.append(passage)
    return wishes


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

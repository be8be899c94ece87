"""From lines to passages: outlines, headings, wrapped paragraphs, and +/- words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from recommender.papers.cleaning import tidy
from recommender.ranking.query import other_tools, stance

OPERATOR = re.compile(
    r"(?<![^\s,;，])(?P<sign>[+＋−－–-])"
    r'(?:["“](?P<phrase>[^"“”]{1,200})["”]'
    r"|(?P<word>(?=[\d.]*[^\W\d_])(?!\S*[=/])\w(?:[\w-]|\.(?=\d))*(?:\+\+|[#*])?))"
)
_DOT = "[•·▪◦‣●👍✅✔✓][\ufe0f\U0001f3fb-\U0001f3ff]?"  # with an emoji's style or skin tone
_BULLET = re.compile(
    rf"^\s*(?:(?:[-–—*+>]|#+|\(?\d{{1,2}}[.)]|\([a-z]\))\s+|{_DOT}\s*|\d{{1,2}}、)"
)
_NUMBER = re.compile(r"\s*\(?\d{1,2}[.)、]")
_CRITERION = re.compile(r"^\W{0,12}(not |ir)?relevant\W{0,2}:", re.I | re.M)
_HEADING = re.compile(r"\s*(?:#+ |\*\*[^*]+\*\*\s*$)")
_REMARK = re.compile(r"\(| [–—-] |[,.;] ")
_SHORT = 8  # words, at most, of a line under an item that is a subject of its own
_THUMB_DOWN = re.compile(r"[👎❌✗✘🚫][^\w\n]{0,4}(?=\w)")
_DASH = re.compile(r"\s*[-–](?=[^\s\"“])")

_SENTENCE_END = re.compile(
    r"(?<!\b(?:vs|al|cf|Dr|Mr|Ms|St)\.)(?<!Prof\.)(?<!\b\w\.)(?<=[.!?])(?!\s+(?i:no,? thanks))"
    r"(?:(?<!\betc\.)\s+|\s+(?=[A-Z]))"
)


@dataclass
class Passage:
    """A line or a wrapped paragraph. A heading such as "Avoid:" leads each line under it."""

    text: str
    is_numbered: bool = False
    is_heading: bool = False
    details: list[str] = field(default_factory=list)  # the lines that explain it, in an outline


def sentences(passage: str) -> list[str]:
    """Split a passage into sentences, which people do not always begin with a capital."""
    return [sentence for sentence in _SENTENCE_END.split(passage) if sentence.strip()]


def passages(text: str) -> list[Passage]:
    """Cut a text into passages. Indented prose and "Relevant: …" belong to the item above them."""
    has_criteria = _CRITERION.findall(text).count("") > 1
    found: list[Passage] = []
    item, indent = None, 0
    for line, plain in _lines(text):
        depth = len(line) - len(line.lstrip())
        is_criterion = bool(_CRITERION.match(plain))
        is_under = depth > indent and (is_criterion or len(plain.split()) > _SHORT)
        if item and (is_under or (is_criterion and has_criteria)):
            item.details.append(plain)
        else:
            found.append(Passage(plain, bool(_NUMBER.match(line)), bool(_HEADING.match(line))))
            is_item = not is_criterion and (has_criteria or _BULLET.match(line))
            item, indent = found[-1] if is_item else None, depth
    return found


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Yield each line as it was typed, and without its bullet but with its heading."""
    text = _THUMB_DOWN.sub("not interested in ", other_tools.settings_as_lines(text))
    paragraphs = [
        _unwrapped([line for line in paragraph.splitlines() if line.strip()])
        for paragraph in re.split(r"\n\s*\n", text)
    ]
    has_only_dashes = all(_DASH.match(line) for lines in paragraphs for line in lines)
    lead = ""
    for lines in paragraphs:
        lines = _with_spaced_bullets(lines, lead, has_only_dashes)
        for line, following in pairwise([*lines, ""]):
            plain = tidy(_BULLET.sub("", line).replace("**", ""))
            is_marked = plain.endswith(":") or bool(_HEADING.match(line))
            if stance.is_heading(plain, has_bullets=bool(_BULLET.match(following))):
                lead = f"{plain.rstrip(':')}: "
            elif is_marked and stance.is_negative(_REMARK.split(plain)[0]):
                lead = "Not wanted: "
            elif is_marked:
                yield line, plain
                lead = ""
            elif (
                stance.is_negative(label := plain.partition(": ")[0])
                and label != plain
                and not stance.has_label(plain)
            ):
                yield line, "Not wanted" + plain.removeprefix(label)
            else:
                yield line, plain if OPERATOR.match(plain) else lead + plain
                if not following or (_BULLET.match(line) and not _BULLET.match(following)):
                    lead = ""


def _with_spaced_bullets(lines: list[str], lead: str, has_only_dashes: bool) -> list[str]:
    """Put the missing space after bullets.

    A dash without its space excludes a word, unless such lines are evidently a list.
    """
    dashed = {line for line in lines if _DASH.match(line) and len(OPERATOR.findall(line)) <= 1}
    has_heading = lead or any(line.rstrip()[-1] == ":" or stance.is_heading(line) for line in lines)
    are_several = len(dashed) > 1 and (has_only_dashes or all(" " in d.strip() for d in dashed))
    if has_heading or are_several:
        return [_DASH.sub("- ", line, count=1) if line in dashed else line for line in lines]
    if has_only_dashes:
        return lines
    return [
        f'-"{line.strip()[1:]}"' if line in dashed and len(line.split()) < 4 else line
        for line in lines
    ]


def _unwrapped(lines: list[str]) -> list[str]:
    """Rejoin text from a PDF or an email, which breaks off in mid-sentence at about one width."""
    width = max(map(len, lines), default=0)
    # Whether the next word did not fit on the line, give or take a font's uneven widths.
    is_full = [len(a) + len(b.split()[0]) > max(30, 0.8 * width) for a, b in pairwise(lines)]
    ends = (line.rstrip()[-1] for line in lines)
    broken = sum(full and end not in ".?!" for full, end in zip(is_full, ends, strict=False))
    has_sentences = re.search(r"\w\w[.?](?:\s|$)", "\n".join(lines))
    is_wrapped = has_sentences and broken > len(is_full) / 2
    joined = lines[:1]
    for line, follows_full in zip(lines[1:], is_full, strict=False):
        is_hanging = line[0].isspace() and _BULLET.match(joined[-1])
        is_cut = re.search(r"[a-z]-$", joined[-1].rstrip())
        runs_on = is_cut or (is_wrapped and follows_full)
        is_item = _BULLET.match(line) or OPERATOR.match(line.strip())
        if line.startswith("(") and runs_on and not _BULLET.match(joined[-1]):
            is_item = None  # the "(2)" of a sentence may happen to start a line
        if not is_item and (is_hanging or runs_on):
            space = "" if is_cut else " "
            joined[-1] = joined[-1].rstrip() + space + line.strip()
        else:
            joined.append(line)
    return joined

"""Plain text and Markdown: abstracts, titles, or both, with headings between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from recommender.formats import authors
from recommender.formats.records import (
    MAX_RECORDS,
    Entry,
    Heading,
    Item,
    Row,
    too_many,
)
from recommender.papers import Paper
from recommender.papers.cleaning import is_mathematics, lines_of, split_math, unwrapped
from recommender.papers.kinds import code_link
from recommender.papers.labels import ABSTRACT_PART
from recommender.papers.retractions import without_mark

_HEADING = re.compile(r"(#{1,6})\s+(.*?)(?:\s+#+)?$")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,4}[.)]|\[\d{1,4}\])\s+(?:\[[ xX]\]\s+)?")
_LABEL = re.compile(
    r"(?:[-*] )?\**(title|abstract|authors?|year|date|venue|url|link|links|pdf|code|doi|arxiv"
    r"|status|note|why|interest|subject|title derived|journal|conference|published|volume|issue"
    r"|pages|keywords|tags|rating)\**\s*[:：]\**\s*(.*)",
    re.I,
)
_LEAD = re.compile(
    r"(?:\*\*(?P<bold>.+?)\*\*|(?P<link>\[.+?\]\(http\S+\)))(?:[\s:.–—-]+(?P<rest>.*))?$"
)
_LINK = re.compile(r"\[(.+)\]\((https?://\S+)\)")
_BARE_LINK = re.compile(r"(.*[^\s,:–—-])[\s,:–—-]* [<(]?(https?://\S+?)[>)]?")
_CLOSED = re.compile(r"[.。][\"”')\]*}]*$")
_RULE = re.compile(r"\s*([-=*_]\s*){3,}$")
_FINDING = re.compile(r"(?:We|Our|This|In this|Here)\b")
_SHORT_WORDS = 30


@dataclass
class _Piece:
    """A paragraph, a short line or a labelled field."""

    line: int
    text: str
    kind: str  # "prose", "short", "title", or a field's name
    level: int = 0  # of a Markdown heading
    attached: bool = False  # no blank line above it


@dataclass
class _Section:
    """A short line, and what stands under it."""

    head: _Piece | None
    prose: list[_Piece] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


def is_label(name: str) -> bool:
    return bool(_LABEL.match(f"{name}:"))


def read(text: str) -> Iterator[Item]:
    sections = _sections(text)
    if _is_list_of_titles(sections):
        pieces = (piece for s in sections for piece in (s.head, *s.prose) if piece)
        sections = [_Section(piece) for piece in pieces]
    titled = sum(bool(s.head and len(s.prose) == 1) for s in sections)
    has_prose = any(section.prose for section in sections)
    is_outline = any(s.head and s.head.level > 1 and s.fields for s in sections)  # as in a digest
    for position, section in enumerate(sections):
        head, prose = section.head, section.prose
        if head and head.level == 1 and is_outline and not (prose or section.fields):
            yield Heading(head.line)
            continue
        following = sections[position + 1].head if position + 1 < len(sections) else None
        if head is None or _is_heading(section, following, position == 0 and has_prose, titled):
            if head:
                yield Heading(head.line)
            extra = section.fields if len(prose) == 1 else {}
            yield from (Row(piece.line, extra | {"abstract": piece.text}) for piece in prose)
            continue
        # Under a plain title only the first paragraph is its abstract; the rest are untitled.
        own = prose if head.level or head.kind == "title" else prose[:1]
        link = _LINK.fullmatch(head.text) or _BARE_LINK.fullmatch(head.text)
        title = {"title": link[1], "url": link[2]} if link else {"title": head.text}
        yield Row(head.line, section.fields | title | {"abstract": " ".join(p.text for p in own)})
        yield from (Row(piece.line, {"abstract": piece.text}) for piece in prose[len(own) :])


def _is_list_of_titles(sections: list[_Section]) -> bool:
    """Tell whether short lines stand apart, of which some end in a full stop as titles may."""
    heads = [section.head for section in sections if section.head]
    prose = [piece for section in sections for piece in section.prose]
    if any(section.fields for section in sections) or any(
        h.level or h.kind == "title" for h in heads
    ):
        return False
    are_pairs = all(section.head and len(section.prose) == 1 for section in sections[-len(prose) :])
    is_under_heading = len(heads) == 1 and len(heads[0].text.split()) < 4
    return (
        bool(heads and prose)
        and not (are_pairs or is_under_heading)
        and all(
            _is_short(piece.text) and not (piece.attached or _FINDING.match(piece.text))
            for piece in prose
        )
    )


def _is_heading(
    section: _Section, following: _Piece | None, opens_prose: bool, titled: int
) -> bool:
    head, prose = section.head, section.prose
    assert head
    if head.kind == "title" or section.fields or len(prose) == 1 or _LINK.fullmatch(head.text):
        return False
    if not prose:
        if head.level:
            return head.level == 1 if following is None else not 0 < following.level <= head.level
        return opens_prose or head.text.endswith(":")
    if head.level:  # a paper's own abstract may run to a few paragraphs
        words = sum(len(piece.text.split()) for piece in prose)
        return head.level == 1 or len(head.text.split()) < 4 or words > 450
    return not (prose[0].attached and titled)


def _sections(text: str) -> list[_Section]:
    sections = [_Section(None)]
    lines = enumerate(text.split("\n"), 1)
    for is_gap, block in groupby(
        lines, lambda row: not row[1].strip() or bool(_RULE.match(row[1]))
    ):
        for count, piece in enumerate(() if is_gap else _pieces(list(block))):
            piece.attached = count > 0
            last = sections[-1]
            part = _part_label(piece)
            if part and last.prose and _lacks_part(last.prose[-1], part):
                last.prose[-1].text += f" {piece.text}"
            elif part or piece.kind == "prose":
                last.prose.append(piece)
            elif piece.kind in ("short", "title"):
                sections.append(_Section(piece))
            else:
                last.fields.setdefault(piece.kind, piece.text)
            if len(sections) + len(last.prose) > MAX_RECORDS + 2:
                raise too_many()
    return sections if sections[0].prose else sections[1:]


def _part_label(piece: _Piece) -> str:
    """Return a label such as "Methods:", where it starts a part of a structured abstract."""
    label = re.match(r"[\w ,/&]{3,40}:(?=.*\.$)", piece.text)
    is_text = piece.kind in ("prose", "short") and not piece.level
    return label[0] if is_text and label and ABSTRACT_PART.match(label[0]) else ""


def _lacks_part(abstract: _Piece, label: str) -> bool:
    is_opening = re.match(r"background|introduction|context|importance|objective|aim", label, re.I)
    has_room = _part_label(abstract) and not re.search(r"(?i)(?:results|methods):", abstract.text)
    return label not in abstract.text and bool(has_room or not is_opening)


def _pieces(block: list[tuple[int, str]]) -> Iterator[_Piece]:
    """Split lines with no blank between them at headings, bullets and labels."""
    runs: list[list[tuple[int, str]]] = []
    in_list = False
    for number, raw in block:
        line = raw.strip()
        # In wrapped prose, a line may start with a dash or "2. " by chance.
        previous = runs[-1][-1][1] if runs else ""
        after_break = len(previous) < 50 or previous.endswith(":") or _HEADING.match(previous)
        bullet = bool(_BULLET.match(line)) and (in_list or bool(after_break))
        in_list = in_list or bullet
        if (
            not runs
            or bullet
            or _HEADING.match(line)
            or _HEADING.match(previous)
            or _LABEL.match(line)
        ):
            runs.append([])
        runs[-1].append((number, line))
        if max(len(runs), len(runs[-1])) > MAX_RECORDS:
            raise too_many()
    for run in runs:
        number, first = run[0]
        if heading := _HEADING.match(first):
            yield _Piece(number, re.sub(r"^\d{1,4}\. ", "", heading[2]), "short", len(heading[1]))
        elif label := _LABEL.match(first):
            name = label[1].lower()
            if name == "title":
                yield _Piece(number, label[2], "title")
                yield from _unmarked(run[1:])
            elif value := _join([label[2], *(line for _, line in run[1:])]):
                yield _Piece(number, value, "prose" if name == "abstract" else name)
        elif bullet_mark := _BULLET.match(first):
            yield from _list_item([(number, first[bullet_mark.end() :]), *run[1:]])
        else:
            yield from _unmarked(run)


def _list_item(run: list[tuple[int, str]]) -> Iterator[_Piece]:
    number, first = run[0]
    if (lead := _LEAD.match(first)) and (not lead["rest"] or not lead["rest"][0].islower()):
        yield _Piece(number, lead["bold"] or lead["link"], "title")
        if rest := _join([lead["rest"] or "", *(line for _, line in run[1:])]):
            yield _Piece(number, rest, "authors" if _is_names(rest) else "prose")
        return
    pieces = list(_unmarked(run))
    if pieces and pieces[0].kind == "prose" and _is_short(pieces[0].text):
        pieces[0].kind = "short"
    if pieces and pieces[0].kind == "short":
        pieces[0].kind = "title"
    elif pieces:  # an item of its own, whatever title stands above it
        yield _Piece(number, "", "title")
    yield from pieces


def _unmarked(run: list[tuple[int, str]]) -> Iterator[_Piece]:
    lines = [line for _, line in run]
    wrapped_from = _wrapped_from(lines)
    has_prose = wrapped_from < len(lines) or not all(map(_is_short, lines))
    for position, (number, line) in enumerate(run[:wrapped_from]):
        is_last = position == len(run) - 1
        # One sentence is an abstract when alone or under a title, and a title among its like.
        is_sentence = _CLOSED.search(line) and (
            has_prose or len(run) == 1 or (is_last and not any(map(_CLOSED.search, lines[:-1])))
        )
        if re.fullmatch(r"<?https?://\S+", line):
            yield _Piece(number, line.strip("<>"), "url")
        elif position and has_prose and _is_names(line):
            yield _Piece(number, line, "authors")
        elif line.lower() != "abstract":
            yield _Piece(number, line, "short" if _is_short(line) and not is_sentence else "prose")
    if wrapped_from < len(run):
        yield _Piece(run[wrapped_from][0], _join(lines[wrapped_from:]), "prose")


def _wrapped_from(lines: list[str]) -> int:
    """Find the line at which a hard-wrapped paragraph starts, or else count the lines."""
    width = max(map(len, lines), default=0)
    if len(lines) < 2:
        return len(lines)
    breaks = list(pairwise(lines))
    # A line was wrapped if the next word would not have fitted on it.
    full = [len(a) + 1 + len(b.split()[0]) > 0.85 * width for a, b in breaks]
    start = next((i for i, is_full in enumerate(full) if is_full), len(lines))
    if start + 1 < len(breaks) and lines[start].istitle() and lines[start + 1][0].isupper():
        start += 1
    running_on = sum(not _CLOSED.search(a) and not b[0].isupper() for a, b in breaks[start:])
    has_sentences = any(re.search(r"\w\w\. [A-Z]|。", line) for line in lines[start:])
    closed = sum(bool(_CLOSED.search(line)) for line in lines[start:])
    ends = bool(_CLOSED.search(lines[-1]))
    is_prose = (ends or has_sentences) and running_on >= max(1, len(breaks[start:]) / 4)
    is_prose = is_prose or (ends and closed == 1 and all(full[start:]) and width > 65)
    return start if is_prose else len(lines)


def _join(lines: list[str]) -> str:
    # A line broken after a hyphen or inside Chinese text takes no space.
    return re.sub(r"(?<=\w-)\n", "", unwrapped("\n".join(lines).strip())).replace("\n", " ")


def _is_short(text: str) -> bool:
    limit = _SHORT_WORDS // 2 if re.search(r"[a-z]{3}\. [A-Z]", text[:400]) else _SHORT_WORDS
    return len(text) < 400 and len(text.split()) <= limit and "。" not in text


def _is_names(text: str) -> bool:
    names = re.split(r",? and |[,;] ", text)
    return (
        len(names) > 1
        and all(1 < len(n.split()) < 5 and n[0].isupper() for n in names)
        and (not re.search(r"\b[a-z]{4,}\b", text))
    )


def write(entries: Sequence[Entry], heading: str = "Reading list") -> str:
    return "\n".join([f"# {escape(heading)}\n", *map(_markdown, entries)])


def _markdown(entry: Entry) -> str:
    paper = entry.paper
    title = title_of(paper)
    details = {
        "Authors": escape(authors.as_line(paper.authors)),
        "Venue": escape(paper.venue),
        "Volume": escape(paper.volume),
        "Issue": escape(paper.issue),
        "Pages": escape(paper.pages),
        "Year": str(paper.year or ""),
        "DOI": paper.doi.replace("<", "%3C").replace("[", "%5B"),
        "arXiv": paper.arxiv_id,
        "PDF": paper.pdf_link,
        "Code": code_link(paper),
        "Title derived": "yes" if paper.title_derived else "",
        "Status": entry.status,
        "Rating": entry.rating,
        "Tags": escape(", ".join(entry.tags)),
        "Note": with_breaks(entry.note),
        "Subject": escape(entry.subject),
        "Why": escape(entry.why),
    }
    lines = [f"## [{title}]({paper.url})" if paper.url else f"## {title}", ""]
    lines += [f"- {label}: {value}" for label, value in details.items() if value]
    if paper.abstract:
        lines += ["", f"**Abstract:** {escape(paper.abstract)}"]
    return "\n".join(lines).replace("\n\n\n", "\n\n").rstrip() + "\n"


def title_of(paper: Paper) -> str:
    """Write a title in Markdown, with its formulas and any mark of a retraction."""
    title = escape(paper.title)
    return f"RETRACTED: {without_mark(title)}" if paper.retracted else title


def with_breaks(note: str) -> str:
    """Write a note as further lines of its list item, none of which may start a block."""
    first, *others = map(escape, lines_of(note) or [""])
    return "<br>\n  ".join([first, *map(_as_continuation, others)]).replace("\n  <br>", "<br>")


def _as_continuation(line: str) -> str:
    starts_block = line and (not line[0].isalpha() or _LABEL.match(line)) and line[0] not in "\\&$"
    return f"&#{ord(line[0])};{line[1:]}" if starts_block else line


def escape(text: str) -> str:
    """Escape text, so that nothing becomes a tag, link, image or emphasis. Math stays math."""

    def as_entities(signs: str, piece: str) -> str:
        return re.sub(signs, lambda sign: f"&#{ord(sign[0])};", piece)

    def escaped(piece: str, is_formula: bool) -> str:
        if not is_formula:
            return as_entities(r"[\[\]`]", re.sub(r"([*_#\\])", r"\\\1", piece))
        if is_mathematics(piece):
            return piece.replace("](", "]&#40;")
        return as_entities(r"[\[\]`*_#\\$^]", piece)  # pandoc would hand it to LaTeX as it is

    text = "".join(escaped(*piece) for piece in split_math(text))
    return re.sub(r"^(\d+)\. ", r"\1&#46; ", re.sub("<(?=[^\\s\\d])", "&lt;", text))

"""Read BibTeX and BibLaTeX: abbreviations, cross-references and names, on bibtexparser's blocks."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from recommender.formats import entry_types
from recommender.formats.bibtex import latex
from recommender.formats.columns import field_of, is_unexplained_text
from recommender.formats.fields import with_subtitle
from recommender.formats.records import (
    MAX_FIELD_LENGTH,
    Heading,
    Item,
    Notice,
    Problem,
    Row,
    Unreadable,
    run_together,
    untitled,
)
from recommender.papers.name_parts import Name

Values = dict[str, str]  # an entry's fields, still in LaTeX

_HEAD = r"@[ \t]*\w+\s*[{(]"
_FIELD = r"[\w-]+\s*="
_ENTRY = re.compile(rf"^[ \t]*{_HEAD}(?:[^\n=]{{0,200}},)?(?:\s*%.*$)*\s*{_FIELD}", re.M)
_SYNTAX = re.compile(rf'\\.|[{{}}"%]|{_HEAD}')
_NEXT_FIELD = re.compile(rf"(?:\s|%.*$)*{_FIELD}", re.M)
_BEFORE_NO_REMARK = re.compile(r"(?:\w|= *)\Z")
_VALUE_TOKEN = re.compile(r"\\.|[{}#]|[^\\{}#]+|\\", re.S)
_NAME_PART = re.compile(r'([\w-]+)\s*=\s*(\{.*?\}|[^,"]*)\s*"?\s*(?:,|$)')
_MOST_EXPANDED = 10
_VERBATIM = {"url", "pdf", "code", "links", "doi", "eprint", "id", "note", "howpublished"}
_ALSO_READ = {"archiveprefix", "eprinttype", "booksubtitle", "school", "institution"}
# What a chapter or a conference paper takes from the entry that it names as `crossref`.
_INHERITED = {
    *("booktitle", "booksubtitle", "journal", "journaltitle", "editor", "year", "date", "volume"),
    *("publisher", "edition", "address", "location", "isbn"),
}
_NO_PAPERS = ("proceedings", "mvproceedings", "xdata", "set")


class _Macros:
    """A file's @string abbreviations. Each can double the last, so their use has a budget."""

    def __init__(self, file_length: int) -> None:
        self.texts: dict[str, str] = {}
        self._left = _MOST_EXPANDED * file_length + MAX_FIELD_LENGTH

    def expand(self, word: str) -> str:
        text = self.texts.get(word.lower(), word)
        self._left -= len(text)
        if self._left < 0:
            limit = f"the limit of {_MOST_EXPANDED} times the file's size"
            raise Unreadable(
                f"The @string abbreviations, such as “{word[:40]}”, grow past {limit}."
            )
        return text


def recognises(start: str) -> bool:
    return bool(_ENTRY.search(start))


def starts_with_entry(start: str) -> bool:
    return bool(_ENTRY.match(start.lstrip()))


def read(text: str) -> Iterator[Item]:
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # its faults become Problems
    macros, is_broken = _Macros(len(text)), False
    entries: list[tuple[int, Values]] = []
    for block in parse_string(_in_strict_syntax(text), parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # it repeats a key or a field
        if isinstance(block, model.String):
            macros.texts[block.key.lower()] = _resolved(block.value, macros)
        elif isinstance(block, model.Entry):
            entries.append((line, _values(block, macros)))
            stated = {(field.key.lower(), field.value) for field in block.fields}
            if any(sum(key == name for key, _ in stated) > 1 for name in ("title", "abstract")):
                yield run_together(line)
        elif isinstance(block, model.ParsingFailedBlock):
            yield Problem(line, "The entry has an unclosed brace or quote, or lacks an = sign.")
        elif isinstance(block, model.ImplicitComment) and not is_broken and _is_cut_off(block):
            yield Problem(line, "The text stands outside any entry; check the braces above it.")
        is_broken = isinstance(block, model.ParsingFailedBlock)
    yield from _rows(entries)


def _is_cut_off(block: model.ImplicitComment) -> bool:
    """Tell the rest of an entry from a remark between two, and from a spare brace."""
    text = block.comment
    has_field = re.search(rf'(?:^|,)\s*{_FIELD}\s*[{{"]', text)
    return bool(has_field or (re.search(r"\w", text) and not latex.is_balanced(text)))


def _in_strict_syntax(text: str) -> str:
    """Mend what people write and the parser misreads: % remarks, quotes, a missing key or comma.

    Within a value, a % is text, and so is an @ unless a whole entry starts there.
    """
    pieces, position = [], 0
    opened: list[str] = []  # the entry's own brace, and the braces and quote within it
    while found := _SYNTAX.search(text, position):
        token, start, end = found[0], found.start(), found.end()
        pieces.append(text[position:start])
        is_in_value, may_lack_comma = len(opened) > 1, False
        if token[0] == "@" and is_in_value and not _starts_entry(text, start):
            token, end = "{}@{}", start + 1
        elif token[0] == "@":
            opened, token = ["{"], re.sub(r"\s", "", token)
            may_lack_comma = token[1:-1].lower() not in ("string", "comment", "preamble")
        elif token == "%" and not is_in_value and not _BEFORE_NO_REMARK.search(pieces[-1][-9:]):
            token, end = "", text.find("\n", start) % (len(text) + 1)
        elif token == "{" or (token == '"' and len(opened) == 1):
            opened.append(token)
            token = "{"
        elif opened and token == ("}" if opened[-1] == "{" else '"'):
            opened.pop()
            token, may_lack_comma = "}", len(opened) == 1
        elif token == "}" and opened:  # a lone one within quotes
            token = r"\}"
        pieces.append(f"{token}," if may_lack_comma and _NEXT_FIELD.match(text, end) else token)
        position = end
    return "".join(pieces) + text[position:]


def _starts_entry(text: str, position: int) -> bool:
    indent = text[max(0, position - 40) : position].rpartition("\n")[2]
    return not indent.strip() and bool(_ENTRY.match(text, position - len(indent)))


def _values(entry: model.Entry, macros: _Macros) -> Values:
    values = {"id": entry.key, "entry type": entry.entry_type}
    for field in entry.fields:
        name = "".join(field.key.lower().split()[-1:])  # after stray text
        value = _resolved(field.value, macros)
        if name == "abstract" and value not in values.get(name, value):
            values[name] += f" {value}"
        values.setdefault(name, value)
    return values


def _resolved(source: str, macros: _Macros) -> str:
    """Resolve a value's macros and # joins."""
    parts: list[str] = []
    depth = 0
    for token in _VALUE_TOKEN.findall(source):
        is_within, depth = depth > 0, depth + {"{": 1, "}": -1}.get(token, 0)
        if is_within and depth:
            parts.append(token)
        elif token not in ("{", "}", "#") and (word := token.strip()):
            parts.append(token if parts and "#" not in source else macros.expand(word))
    return "".join(parts)


def _rows(entries: list[tuple[int, Values]]) -> Iterator[Item]:
    by_key = {values["id"].lower(): values for _, values in reversed(entries)}
    volume: Values = {}
    for position, (line, values) in enumerate(entries):
        if values["entry type"] in _NO_PAPERS:
            volume = {} if position else values
            yield Heading(line)
            continue
        # PMLR names the conference once, above all of its papers.
        is_bare = values.keys().isdisjoint({"booktitle", "year", "date", "crossref"})
        if is_bare and values["entry type"] == "inproceedings":
            values = {n: volume[n] for n in ("booktitle", "year", "volume") if n in volume} | values
        values = _with_inherited(values, by_key)
        parent = values.get("crossref", "")
        has_source = "booktitle" in values and not values.keys().isdisjoint({"year", "date"})
        if parent and parent.lower() not in by_key and not has_source:
            yield Notice(f"The file lacks the entry “{parent[:60]}”, which has a venue or year.")
        if "abstract" not in values:
            unused = (name for name, text in values.items() if is_unexplained_text(name, text))
            yield from (
                Notice(f"The long text under “{name[:40]}” was not used.") for name in unused
            )
        elif not values.get("title", "").strip():
            yield untitled(line)
        yield Row(line, _fields(values))


def _with_inherited(values: Values, by_key: dict[str, Values]) -> Values:
    """Fill an entry from its `xdata`, from the one that it names as `crossref`, and from that's."""
    for key in re.findall(r"[^\s,]+", values.get("xdata", "").lower()):
        values = by_key.get(key, {}) | values
    parent = values
    for _ in range(2):  # a chapter, its volume, and the work in several volumes
        parent = by_key.get(parent.get("crossref", "").strip().lower(), {})
        lent = {name: parent[name] for name in _INHERITED if name in parent}
        if "booktitle" not in lent and "title" in parent and values["entry type"] != "book":
            name = "journal" if values["entry type"] == "article" else "booktitle"
            lent.setdefault(name, with_subtitle(parent["title"], parent.get("subtitle", "")))
        if values["entry type"] in ("inbook", "book") and "author" in parent:
            lent["author"] = parent["author"]
        if not values.keys().isdisjoint({"year", "date"}):
            lent = {name: value for name, value in lent.items() if name not in ("year", "date")}
        values = lent | values
    return values


def _fields(values: Values) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: re.sub(r"[{}]|\\(?:url)?", "", value) if name in _VERBATIM else latex.read(value)
        for name, value in values.items()
        if field_of(name)[0] or name in _ALSO_READ
    }
    if fields.get("archiveprefix", fields.get("eprinttype", "arxiv")).lower() != "arxiv":
        fields.pop("eprint", None)
    kind = entry_types.entry_type(values["entry type"]) or "misc"
    if kind == "misc":
        kind = entry_types.entry_type(fields.get("type", "")) or kind
    if kind == "book" and "title" not in fields:
        fields["title"] = fields.pop("booktitle", "")
    if "eprinttype" in fields and fields.get("journal") == latex.as_journal(fields.get("eprint")):
        kind, fields["journal"] = "", ""
    return fields | {
        "author": _names(values.get("author", "")),
        "editor": _names(values.get("editor", "")),
        "link": fields.get("link") or fields.get("howpublished"),
        "citation key": values["id"],
        "entry type": kind,
        "booktitle": with_subtitle(fields.get("booktitle", ""), fields.get("booksubtitle", "")),
        "issue": fields.get("number") or fields.get("issue"),
        "publisher": fields.get("publisher") or fields.get("school") or fields.get("institution"),
    }


def _names(value: str) -> list[str | Name]:
    """Split at each "and" outside braces. bibtexparser's own split drops a name's first accent."""
    names, depth = [""], 0
    for token in re.split(r"(\\.|[{}]| (?i:and) )", " ".join(value.split())):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if token.lower() == " and " and not depth:
            names.append("")
        else:
            names[-1] += token
    return [_name(name.strip(" ,")) for name in names if name.strip(" ,")]


def _name(written: str) -> str | Name:
    """Read one name: in BibLaTeX's named parts, or with braces around what belongs together."""
    parts = {part: latex.read(value) for part, value in _NAME_PART.findall(written)}
    if "family" in parts:
        family = f"{parts.get('prefix', '')} {parts['family']}".strip().replace("' ", "'")
        return Name(family, parts.get("given") or parts.get("given-i", ""), parts.get("suffix", ""))
    braced = re.fullmatch(r"([^{},]* )?\{(?!\\)(.*)\}", written)
    if braced and latex.is_balanced(braced[2]):
        return Name(latex.read(braced[2]), latex.read(braced[1] or ""))
    return latex.read(written)

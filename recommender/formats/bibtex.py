"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any
from urllib.parse import quote

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from pylatexenc.latexencode import unicode_to_latex

from recommender.formats import entry_types
from recommender.formats.fields import CITATION_KEY
from recommender.formats.records import (
    MAX_FIELD_LENGTH,
    Entry,
    Heading,
    Item,
    Problem,
    Row,
    Unreadable,
)
from recommender.papers import Paper
from recommender.papers.cleaning import clean, is_mathematics, lines_of, split_math
from recommender.papers.identity import plain_words
from recommender.papers.name_parts import Name
from recommender.papers.venues import with_conference

_START = re.compile(r"^[ \t]*@[ \t]*(\w+)[ \t]*([{(])", re.M)
_ENTRY = re.compile(r"^[ \t]*@\w+\s*[{(](?:[^\n=]{0,200},)?(?:\s*%.*$)*\s*[\w-]+\s*=", re.M)
_REMARK = re.compile(r'^[ \t]*%.*=.*$|(?<=[}"],)[ \t]*%[^{}\n]*$', re.M)
_FIELD = re.compile(r"\s*,?\s*([\w-]+)\s*=")
_VALUE_TOKEN = re.compile(r'\\.|[{}"#]|[^\\{}"#\s]+|\s+|\\', re.S)
_MOST_EXPANDED = 10
_PUBLISHER_FIELDS = {
    "phdthesis": "school",
    "mastersthesis": "school",
    "thesis": "institution",
    "techreport": "institution",
    "report": "institution",
}
_PROSE_FIELDS = {"title", "abstract", "journal", "journaltitle", "booktitle", "publisher"} | set(
    _PUBLISHER_FIELDS.values()
)
# Letters and accents that LaTeX's default font encoding lacks, with their nearest plain forms.
_T1_ONLY = {
    "k": "",
    "DH": "D",
    "dh": "d",
    "DJ": "D",
    "dj": "d",
    "TH": "Th",
    "th": "th",
    "NG": "N",
    "ng": "n",
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "%&_#$"},
    **{"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}"},
}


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


def read(text: str) -> Iterator[Item]:
    """Read BibTeX, each entry alone, so that a broken one cannot swallow its neighbours."""
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # its faults become Problems
    macros = _Macros(len(text))
    volume: dict[str, Any] = {}
    has_papers = False
    for line, source in _blocks(text):
        # EndNote writes no key, and the parser needs at least its comma.
        source = re.sub(r"^(\s*@(?!string)\w+\s*\{)(?=\s*[\w-]+\s*=)", r"\1,", source, flags=re.I)
        for block in parse_string(source, parse_stack=[]).blocks:
            if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
                block = block.ignore_error_block  # a repeated field
            if isinstance(block, model.String):
                macros.texts[block.key.lower()] = _resolve(block.value, macros)[0]
            elif isinstance(block, model.Entry) and block.entry_type == "proceedings":
                volume = {} if has_papers else _fields(block, macros)
                yield Heading(line)
            elif isinstance(block, model.Entry):
                has_papers = True
                yield Row(line, _within(volume, _fields(block, macros)))
            elif isinstance(block, model.ParsingFailedBlock):
                yield Problem(line, "The entry has an unclosed brace or quote, or lacks an = sign.")


def _within(volume: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """Add the volume's fields to a paper's: PMLR names the conference once, above all papers."""
    is_bare = fields.keys().isdisjoint({"booktitle", "year", "date", "crossref"})
    if not (is_bare and fields["entry type"] == "inproceedings"):
        return fields
    return {name: volume.get(name) for name in ("booktitle", "year", "volume")} | fields


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    line, position, pending = 1, 0, ""
    starts = [found.start() for found in _START.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        piece = text[start:end]
        if not pending:
            line, position = line + text.count("\n", position, start), start
        # An empty group keeps the parser from taking "@word{" in an abstract for a new entry.
        pending += piece.replace("@", "{}@{}", 1) if pending else piece
        is_open = pending.count("{") > pending.count("}") and len(pending) < MAX_FIELD_LENGTH
        if end == len(text) or not is_open or _ENTRY.match(text, end):
            yield line, _REMARK.sub("", pending)
            pending = ""


def _fields(entry: model.Entry, macros: _Macros) -> dict[str, Any]:
    values = {"id": entry.key}
    for field in entry.fields:
        name, rest = "".join(field.key.lower().split()[-1:]), field.value  # after stray text
        while True:
            value, rest = _resolve(rest, macros)
            values.setdefault(name, value)
            if not (following := _FIELD.match(rest)):  # there is one where a comma is missing
                break
            name, rest = following[1].lower(), rest[following.end() :]
    if values.get("archiveprefix", values.get("eprinttype", "arxiv")).lower() != "arxiv":
        values.pop("eprint", None)
    fields: dict[str, Any] = {
        name: _plain(value) if name in _PROSE_FIELDS else re.sub(r"[{}]|\\(?:url)?", "", value)
        for name, value in values.items()
    }
    return fields | {
        "author": _names(values.get("author", "")),
        "editor": _names(values.get("editor", "")),
        "citation key": entry.key,
        "entry type": entry_types.entry_type(entry.entry_type) or "misc",
        "issue": fields.get("number") or fields.get("issue"),
        "publisher": fields.get("publisher") or fields.get("school") or fields.get("institution"),
    }


def _names(value: str) -> list[str | Name]:
    return [_name(name) for name in split_multiple_persons_names(value)]


def _name(written: str) -> str | Name:
    """Read one name, in which braces hold an organisation or a surname together."""
    braced = re.fullmatch(r"([^{},]* )?\{(?!\\)(.*)\}", " ".join(written.split()))
    if braced and _is_balanced(braced[2]):
        return Name(_plain(braced[2]), _plain(braced[1] or ""))
    return _plain(written)


def _plain(value: str) -> str:
    return value if len(value) > MAX_FIELD_LENGTH else clean(value, bibtex=True)


def _resolve(source: str, macros: _Macros) -> tuple[str, str]:
    """Resolve a value's macros and # joins. Also return whatever follows the value."""
    parts: list[str] = []
    depth, quoted, expects_part = 0, False, True
    for found in _VALUE_TOKEN.finditer(source):
        token = found[0]
        if depth or quoted:
            depth += {"{": 1, "}": -1}.get(token, 0)
            if not depth and token == ('"' if quoted else "}"):
                quoted = False
            else:
                parts.append(token)
        elif token == "#":
            expects_part = True
        elif not token.isspace():
            if not expects_part and _FIELD.match(source, found.start()):
                return "".join(parts), source[found.start() :]
            depth, quoted = int(token == "{"), token == '"'
            if not (depth or quoted):
                parts.append(("" if expects_part else " ") + macros.expand(token))
            expects_part = False
    return "".join(parts), ""


def write(entries: Sequence[Entry]) -> str:
    entries = [replace(entry, paper=with_conference(entry.paper)) for entry in entries]
    blocks = map(_entry, entries, _keys([entry.paper for entry in entries]))
    return "\n".join([*_preamble([entry.paper for entry in entries]), *blocks])


def _preamble(papers: list[Paper]) -> list[str]:
    """Define stand-ins that keep LaTeX running where the document defines nothing better.

    Titles use commands from the AMS packages, and signs that pdfLaTeX lacks.
    """
    printed = [text for paper in papers for text in _printed(paper)]
    pieces = (piece for text in printed for piece, math in split_math(text) if math)
    formulas = " ".join(filter(_is_safe, pieces))
    commands = dict(sorted(re.findall(r"\\([a-zA-Z]+)(\{?)", formulas)))
    latex = "".join(map(_latex, printed))
    stand_ins = [
        rf"\ProvideTextCommandDefault{{\{n}}}{{{plain}}}"
        for n, plain in _T1_ONLY.items()
        if re.search(rf"\\{n}\b", latex)
    ]
    stand_ins += [
        rf"\providecommand{{\{name}}}" + ("{}" if argument else rf"{{\mathrm{{{name}}}}}")
        for name, argument in commands.items()
    ] + [
        rf"\expandafter\providecommand\csname u8:\detokenize{{{sign}}}\endcsname{{?}}"
        for sign in sorted(set(latex))
        if not sign.isascii()
    ]
    return ['@preamble{"' + "\n".join(stand_ins) + '"}\n'] if stand_ins else []


def _printed(paper: Paper) -> list[str]:
    details = [paper.venue, paper.publisher, paper.volume, paper.issue, paper.pages]
    return [paper.title, *paper.authors, *paper.editors, *details]


def _entry(entry: Entry, key: str) -> str:
    paper = entry.paper
    kind = entry_types.for_bibtex(paper)
    is_in_book = kind.startswith("in") or kind == "conference"
    fields = {
        "title": f"{{{_latex(paper.title)}}}",
        "author": " and ".join(_written(paper.parts_of(name)) for name in paper.authors),
        "editor": " and ".join(_written(paper.parts_of(name)) for name in paper.editors),
        "booktitle" if is_in_book else "journal": _latex(paper.venue),
        "volume": _latex(paper.volume),
        "number": _latex(paper.issue),
        "pages": _latex(paper.pages).replace("-", "--"),
        _PUBLISHER_FIELDS.get(kind, "publisher"): _latex(paper.publisher),
        "year": str(paper.year or ""),
        "date": paper.date,
        "note": "Retracted" if paper.retracted else "",  # which styles print
        "doi": _address(paper.doi),
        "eprint": paper.arxiv_id,
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": paper.url,
        "pdf": paper.pdf_url,
        "links": " ".join(map(_address, paper.links)),
        "abstract": _latex(paper.abstract),
        "titlederived": "true" if paper.title_derived else "",
        "status": entry.status,
        "rating": entry.rating,
        "keywords": ", ".join(map(_latex, entry.tags)),
        # Some parsers take a line that starts with @ for the next entry.
        "annote": re.sub(r"(?m)^( *)@", r"\1{@}", "\n".join(map(_latex, lines_of(entry.note)))),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def _address(text: str) -> str:
    """Make a DOI or link safe for styles, which print it without escaping it."""
    return re.sub(r"[\\{}^$]", lambda sign: quote(sign[0]), text)


def _written(name: Name) -> str:
    family, given, suffix = map(_latex, name)
    if not given:
        return f"{{{family}}}" if re.search("[ ,]", name.family) else family
    parts = filter(None, (family, suffix, given))
    return ", ".join(f"{{{part}}}" if re.search(",| and ", part) else part for part in parts)


def _keys(papers: list[Paper]) -> list[str]:
    """Give each paper a citation key: its own, or else a new one. BibTeX ignores their case."""
    keys, taken = [""] * len(papers), set[str]()
    has_own = [bool(CITATION_KEY.fullmatch(paper.citation_key)) for paper in papers]
    for position in sorted(range(len(papers)), key=has_own.__getitem__, reverse=True):
        paper = papers[position]
        wanted = paper.citation_key if has_own[position] else _made_up_key(paper)
        numbered = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        keys[position] = next(key for key in numbered if key.lower() not in taken)
        taken.add(keys[position].lower())
    return keys


def _made_up_key(paper: Paper) -> str:
    surname = plain_words(paper.parts_of(paper.authors[0]).family)[-1:] if paper.authors else []
    word = [word for word in plain_words(paper.title) if len(word) > 3][:1]
    return re.sub("[^a-z0-9]", "", "".join([*surname, str(paper.year or ""), *word])) or "paper"


def _latex(text: str) -> str:
    pieces = []
    for piece, math in split_math(text):
        if math and _is_safe(piece):
            pieces.append(re.sub(r"(?<!\\)([%&#])", r"\\\1", piece))
        else:
            pieces.append("".join(_ESCAPES.get(c) or _letter(c) for c in piece))
    return "".join(pieces)


def _is_safe(formula: str) -> bool:
    # BibTeX counts escaped braces and LaTeX does not, so both counts must come out even.
    is_balanced = _is_balanced(formula) and _is_balanced(re.sub(r"\\.", "", formula))
    return is_balanced and is_mathematics(formula)


def _is_balanced(formula: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", formula):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def _letter(character: str) -> str:
    """Write a character as a LaTeX command, where that reads back as the same character."""
    if character.isascii():
        return character
    latex = unicode_to_latex(
        character, replacement_latex_protection="braces-all", unknown_char_warning=False
    )
    return latex if "\\" in latex and clean(latex, bibtex=True) == character else character

"""BibTeX and BibLaTeX."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from pylatexenc.latexencode import unicode_to_latex

from recommender.formats.records import MAX_FIELD_LENGTH, Entry, Heading, Item, Problem, Row
from recommender.papers import Paper
from recommender.papers.cleaning import clean, split_math, tidy
from recommender.papers.formulas import is_mathematics
from recommender.papers.identity import plain_words

_START = re.compile(r"^[ \t]*@[ \t]*(\w+)[ \t]*([{(])", re.M)
_ENTRY = re.compile(r"^[ \t]*@\w+\s*[{(](?:[^\n=]{0,200},)?(?:\s*%.*$)*\s*[\w-]+\s*=", re.M)
_REMARK = re.compile(r'^[ \t]*%.*=.*$|(?<=[}"],)[ \t]*%[^{}\n]*$', re.M)
_FIELD = re.compile(r"\s*,?\s*([\w-]+)\s*=")
_VALUE_TOKEN = re.compile(r'\\.|[{}"#]|[^\\{}"#\s]+|\s+|\\', re.S)
_PROSE_FIELDS = {"title", "abstract", "journal", "journaltitle", "booktitle"}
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


def recognises(start: str) -> bool:
    return bool(_ENTRY.search(start))


def read(text: str) -> Iterator[Item]:
    """Each entry is parsed alone, so that a broken one cannot swallow its neighbours."""
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # its faults become Problems
    macros: dict[str, str] = {}
    for line, source in _blocks(text):
        # EndNote writes no key, and the parser needs at least its comma.
        source = re.sub(r"^(\s*@(?!string)\w+\s*\{)(?=\s*[\w-]+\s*=)", r"\1,", source, flags=re.I)
        for block in parse_string(source, parse_stack=[]).blocks:
            if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
                block = block.ignore_error_block  # a repeated field
            if isinstance(block, model.String):
                macros[block.key.lower()] = _resolve(block.value, macros)[0]
            elif isinstance(block, model.Entry):
                is_volume = block.entry_type == "proceedings"
                yield Heading(line) if is_volume else Row(line, _fields(block, macros))
            elif isinstance(block, model.ParsingFailedBlock):
                yield Problem(line, "The entry has an unclosed brace or quote, or lacks an = sign.")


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


def _fields(entry: model.Entry, macros: dict[str, str]) -> dict[str, str | list[str]]:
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
    fields: dict[str, str | list[str]] = {
        name: _plain(value) if name in _PROSE_FIELDS else re.sub(r"[{}]|\\(?:url)?", "", value)
        for name, value in values.items()
    }
    names = re.split(r"\s+and\s+(?![^{]*\})", values.get("author", ""))
    return fields | {"author": [_plain(name) for name in names if name.strip() != "others"]}


def _plain(value: str) -> str:
    return value if len(value) > MAX_FIELD_LENGTH else clean(value, bibtex=True)


def _resolve(source: str, macros: dict[str, str]) -> tuple[str, str]:
    """A value with its macros and # joins resolved, and whatever follows the value."""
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
                parts.append(("" if expects_part else " ") + macros.get(token.lower(), token))
            expects_part = False
    return "".join(parts), ""


def write(entries: Sequence[Entry]) -> str:
    used: Counter[str] = Counter()
    blocks = [_entry(entry, _unique_key(entry.paper, used)) for entry in entries]
    return "\n".join([*_preamble([entry.paper for entry in entries]), *blocks])


def _preamble(papers: list[Paper]) -> list[str]:
    """Stand-ins that keep LaTeX running where the document defines nothing better.

    Titles use commands from the AMS packages, and signs that pdfLaTeX lacks.
    """
    printed = [text for paper in papers for text in (paper.title, paper.venue, *paper.authors)]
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


def _entry(entry: Entry, key: str) -> str:
    paper = entry.paper
    at_conference = bool(paper.venue and (paper.presentation or paper.poster))
    kind = "inproceedings" if at_conference else "article" if paper.venue else "misc"
    names = [f"{{{_latex(n)}}}" if " and " in n else _latex(n) for n in paper.authors]
    fields = {
        "title": f"{{{_latex(paper.title)}}}",
        "author": " and ".join(names),
        "booktitle" if at_conference else "journal": _latex(paper.venue),
        "year": str(paper.year or ""),
        "date": paper.date,
        "doi": _address(paper.doi),
        "eprint": paper.arxiv_id,
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": paper.url,
        "pdf": paper.pdf_url,
        "links": " ".join(map(_address, paper.links)),
        "abstract": _latex(paper.abstract),
        "titlederived": "true" if paper.title_derived else "",
        "status": entry.status,
        "annote": _latex(tidy(entry.note)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}\n"


def _address(text: str) -> str:
    """Styles print a DOI or link without escaping it."""
    return re.sub(r"[\\{}^$]", lambda sign: quote(sign[0]), text)


def _unique_key(paper: Paper, used: Counter[str]) -> str:
    surname = plain_words(paper.authors[0])[-1:] if paper.authors else []
    word = [word for word in plain_words(paper.title) if len(word) > 3][:1]
    key = re.sub("[^a-z0-9]", "", "".join([*surname, str(paper.year or ""), *word])) or "paper"
    used[key] += 1
    return key if used[key] == 1 else f"{key}-{used[key]}"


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
    """A character as a LaTeX command where that reads back as the same character."""
    if character.isascii():
        return character
    latex = "{" + unicode_to_latex(character, unknown_char_warning=False) + "}"
    return latex if "\\" in latex and clean(latex, bibtex=True) == character else character

"""Text as LaTeX that pdfLaTeX, XeLaTeX, biber, pandoc and Zotero all read alike.

Zotero leaves most commands as they are, so signs stay in Unicode, and a preamble teaches them to
LaTeX.
"""

import re
import unicodedata
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from recommender.formats.records import MAX_FIELD_LENGTH
from recommender.papers.cleaning import clean, is_mathematics, split_math, unwrapped

_ESCAPES = {
    **{character: f"\\{character}" for character in "%&_#$"},
    **{"~": r"\~{}", "^": r"\^{}", "\\": r"\textbackslash{}"},
}
_PRINTED_ESCAPES = {"<": "{$<$}", ">": "{$>$}"}  # LaTeX's default font has ¡ and ¿ there
_PAIRED_BRACES = {"{": r"\{", "}": r"\}"}
_LONE_BRACES = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts even \{
_UNSEEN = re.compile(
    r"(?<!\\)\\[-/]|\\noopsort\{[^{}]*\}"
)  # hints for hyphens, spacing and sorting

# LaTeX's accent for each combining mark. Those with a second command can stand on another.
_ACCENTS = {
    **{"\u0300": ("`", "grave"), "\u0301": ("'", "acute"), "\u0302": ("^", "hat")},
    **{"\u0303": ("~", "tilde"), "\u0304": ("=", "bar"), "\u0306": ("u", "breve")},
    **{"\u0307": (".", "dot"), "\u0308": ('"', "ddot"), "\u030c": ("v", "check")},
    **{"\u030a": ("r", ""), "\u030b": ("H", ""), "\u0323": ("d", ""), "\u0331": ("b", "")},
    **{"\u0326": ("c", ""), "\u0327": ("c", ""), "\u0328": ("k", "")},
}
_MARKS = {accent: mark for mark, (accent, _) in reversed(_ACCENTS.items())}
_ACCENT = r"[`'^~=.\"]|[uvd](?![a-zA-Z])"
_ON_A_LETTER = rf"\\(?:{_ACCENT}) ?(?:\{{\w\}}|\w)"
_STACKED = re.compile(rf"\\({_ACCENT}) ?(?:\{{({_ON_A_LETTER})\}}|({_ON_A_LETTER}))")
_VIETNAMESE_MARKS = {"\u031b": r"%s\kern-.2em'", "\u0309": r"\shortstack{\tiny,\\[-.5ex]%s}"}
_LETTERS = {
    **{"ß": "ss", "ø": "o", "Ø": "O", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ı": "i"},
    **{"ł": "l ", "Ł": "L "},
}
_IN_LATEX = re.compile("[¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž‘’“”„–—…€™]")
# What LaTeX's default font encoding lacks, and takes from T1.
_T1_COMMANDS = re.compile(r"\\(k|DH|dh|DJ|dj|NG|ng|TH|th|guil\w+|quote\w+base)\b")
# Defines a sign by its code, itself and its stand-in: where pdfLaTeX lacks it, or XeLaTeX's font.
_STAND_IN = (
    r"\providecommand{\standin}[3]{\ifdefined\Umathcode\iffontchar\font#1 \else\catcode#1=13"
    r" \begingroup\lccode126=#1 \lowercase{\endgroup\protected\def~}"
    r"{\iffontchar\font#1 \char#1 \else#3\fi}\fi"
    r"\else\expandafter\providecommand\csname u8:\detokenize{#2}\endcsname{#3}\fi}"
)
# Without the url package, natbib's styles stop at the "_" of a DOI.
_VERBATIM = (
    r"\ifdefined\urlstyle\else"
    r"\providecommand{\url}{\begingroup\catcode37=12 \catcode35=12 \plainurl}"
    r"\providecommand{\plainurl}[1]{\texttt{\detokenize{#1}}\endgroup}"
    r"\providecommand{\doi}{doi: \url}\fi"
)


def as_journal(arxiv_id: str | None) -> str:
    """Name a preprint where a journal belongs, since classic styles print no `eprint`."""
    return f"arXiv preprint arXiv:{arxiv_id}"


def read(value: str) -> str:
    """Turn a field's LaTeX into plain text with inline math."""
    if len(value) > MAX_FIELD_LENGTH:
        return value
    value = re.sub(r"\$\{\}(?![_^])", "$", _UNSEEN.sub("", value))
    value = re.sub(r"\{\$([<>])\$\}", r"\1", value)
    value = _STACKED.sub(lambda m: f"{{{m[2] or m[3]}}}{_MARKS[m[1]]}", value)
    return clean(unwrapped(value), bibtex=True)


def write(text: str, *, is_printed: bool = True) -> str:
    """Escape text. A formula stays one if it is known mathematics."""
    pieces = []
    for piece, is_formula in split_math(text):
        if is_formula and _is_safe(piece):
            pieces.append(re.sub(r"(?<!\\)([%&#])", r"\\\1", piece))
        else:
            escapes = _ESCAPES | (_PAIRED_BRACES if is_balanced(piece) else _LONE_BRACES)
            escapes |= _PRINTED_ESCAPES if is_printed else {}
            pieces.append("".join(escapes.get(character, character) for character in piece))
    # Zotero drops whatever stands between a dollar and a "^{", unless a brace does.
    return re.sub(r"\$(?=[^{$]+\$?[_^]\{[^}])", "${}", "".join(pieces))


def write_name(text: str) -> str:
    """Escape a name, whose letters BibTeX can sort and abbreviate only as commands."""
    quoted = write(text).replace("“", "``").replace("”", "''")
    return re.sub("[À-ž]", lambda letter: _command(letter[0]), quoted)


def _command(letter: str) -> str:
    """Write a letter as a command, if Zotero and pandoc read that."""
    if letter in _LETTERS:
        return rf"{{\{_LETTERS[letter]}}}"
    parts = unicodedata.normalize("NFD", letter)
    base, (accent, _) = parts[0], _ACCENTS.get(parts[1:], ("", ""))
    if accent in ("", "H"):
        return letter
    return rf"{{\{accent}{' ' if accent.isalpha() else ''}{base}}}"


def _is_safe(formula: str) -> bool:
    # BibTeX counts escaped braces and LaTeX does not, so both counts must come out even.
    has_pairs = is_balanced(formula) and is_balanced(re.sub(r"\\.", "", formula))
    return has_pairs and is_mathematics(formula)


def is_balanced(text: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", text):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0


def preamble(texts: Sequence[str], addresses: Sequence[str]) -> str:
    """Define what texts and addresses need in print, for a document that defines nothing better."""
    pieces = (piece for text in texts for piece, is_formula in split_math(text) if is_formula)
    signs = {sign: _stand_in(sign) for sign in sorted(set("".join(texts))) if not sign.isascii()}
    formulas = [*filter(_is_safe, pieces), *(s for s in signs.values() if _is_symbol(s))]
    commands = dict(sorted(re.findall(r"\\(?!ensuremath)([a-zA-Z]+)(\{?)", " ".join(formulas))))
    from_t1 = set(_T1_COMMANDS.findall(" ".join(signs.values())))
    from_t1 |= {name.replace("guillemot", "guillemet") for name in from_t1}  # LaTeX has both
    lines = [
        rf"\ProvideTextCommandDefault{{\{name}}}"
        rf"{{\UseText{'Accent' if name == 'k' else 'Symbol'}{{T1}}{{\{name}}}}}"
        for name in sorted(from_t1)
    ]
    lines += [  # those of the AMS packages
        rf"\providecommand{{\{name}}}" + ("{}" if argument else rf"{{\mathrm{{{name}}}}}")
        for name, argument in commands.items()
    ]
    lines += [_VERBATIM] if re.search("[_%&#~]", "".join(addresses)) else []
    lacking = {sign: text for sign, text in signs.items() if not _IN_LATEX.match(sign)}
    lines += [_STAND_IN] if any(text != "?" for text in lacking.values()) else []
    return "\n".join([*lines, *map(_definition, lacking, lacking.values())])


def _definition(sign: str, stand_in: str) -> str:
    if stand_in == "?":  # XeLaTeX may have another font for it
        return rf"\expandafter\providecommand\csname u8:\detokenize{{{sign}}}\endcsname{{?}}"
    return rf"\standin{{{ord(sign)}}}{{{sign}}}{{{stand_in}}}"


def _stand_in(sign: str) -> str:
    """Build a sign from what every LaTeX has. One of another script gives "?"."""
    kind, plain = unicodedata.decomposition(sign), unicodedata.normalize("NFKD", sign)
    if script := re.match("<(sub|super)>", kind):
        return rf"\text{script[1]}script{{{''.join(map(_stand_in, plain))}}}"
    if len(plain) > 1 and all(mark in _ACCENTS or mark in _VIETNAMESE_MARKS for mark in plain[1:]):
        return _accented(plain[0], plain[1:])
    if sign.isascii():
        return write(sign)
    known = unicode_to_latex(sign, replacement_latex_protection="none", unknown_char_warning=False)
    known = known.replace("slant", "")  # ⩽ needs a package, and ≤ none
    if _is_symbol(known) or _T1_COMMANDS.fullmatch(known):
        return str(known)
    if plain != sign:
        return "".join(map(_stand_in, plain))
    if re.fullmatch("[A-Za-z'`-]+", known):  # a look-alike
        return str(known)
    name = unicodedata.name(sign, "")
    if letter := re.match(r"LATIN (\w+) LETTER (\w) WITH", name):
        return letter[2] if letter[1] == "CAPITAL" else letter[2].lower()
    return "-" if unicodedata.category(sign) == "Pd" else "'" if "MODIFIER" in name else "?"


def _is_symbol(latex: str) -> bool:
    formula = re.fullmatch(r"\\ensuremath\{(.*)\}", latex)
    return bool(formula and _is_safe(formula[1]))


def _accented(base: str, marks: str) -> str:
    text, is_bare = _stand_in(base), base.isascii()
    for mark in sorted(marks, key=lambda mark: mark in "\u031b\u0323"):  # those go around the rest
        in_text, in_math = _ACCENTS.get(mark, ("", ""))
        if mark in _VIETNAMESE_MARKS:
            text = _VIETNAMESE_MARKS[mark] % text
        elif is_bare or not in_math:
            text = rf"\{in_text}{{{text}}}"
        else:
            text = rf"\ensuremath{{\{in_math}{{\hbox{{{text}}}}}}}"
        is_bare = False
    return text

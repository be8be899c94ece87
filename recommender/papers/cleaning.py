"""Turn the Markdown, HTML and LaTeX found in abstracts into plain text with inline math.

Whole-text converters cut at a bare % and drop unknown macros, so commands are converted one at
a time, and whatever is not understood keeps its words.
"""

import html
import re
import unicodedata
from functools import cache, lru_cache

from pylatexenc.latex2text import LatexNodes2Text

# "$5 and $10" is no math: a formula has no space just inside its dollars, and no digit after
# them, unless it holds a command or a script.
_MATH = re.compile(
    r"(?<!\\)\$(?:(?=[^$]{0,400}?[\\^_])(?!\d[\d.,]*[a-zA-Z%]? [a-z]{2})[^$]{1,400}(?<!\\)\$"
    r"|[^\w\s$\\]\$| \w \$"
    r"|(?!\s)[^$]{1,400}(?<![\s\\])\$(?!\d))"
)
_OTHER_MATH = re.compile(r"\$\$([^$]{1,400})\$\$|\\\((.{1,400}?)\\\)|\\\[(.{1,400}?)\\\]")
_STYLED_WORD = re.compile(r"\$\\(?:text(?:bf|it|tt|sc|sf|rm)?|emph)\{([\w\s.+-]*)\}\$")
_MARKUP_SIGNS = (*"\\$*<&`{}_", "](", "---", "''", "(cid:")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_ANCHOR = re.compile(r"""<a\s[^<>]{0,200}?href=["']([^"'<>]*)["'][^<>]*>([^<>]*)</a>""", re.I)
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:jats:\w+|p|br|div|li|ul|ol|h[1-6]){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(
    rf"</?(?:a|b|i|u|em|strong|code|tt|sub|sup|inf|span|italic|bold|scp){_ATTRIBUTES}", re.I
)
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]]{1,300})\]\((https?://[^\s()]{1,500})\)")
_EMPHASES = [
    ("*", re.compile(r"(\*\*\*?)(?=[^\s*])(.{1,600}?)(?<=[^\s*])\1")),
    ("*", re.compile(r"(?<![\w*\\])(\*)(?=[^\s*])([^*]{1,600})(?<=\S)\*(?![\w*])")),
    ("_", re.compile(r"(?<![\w\\])(__?)(?=[^\W_])([^_]{1,600})(?<=[^\s\\])\1(?!\w)")),
    ("*", re.compile(r"(?<!\S)(\*\*)(\w)")),  # opened and never closed
    ("`", re.compile(r"(?<![`\\])(`)([^`']{1,200})`(?!`)")),
]
_HREF = re.compile(r"\\href\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_SETTING = re.compile(r"\\(?:textcolor|color|fontfamily|[hv]space\*?|label)\s*\{[^{}]*\}")
_LATEX_TOKEN = re.compile(
    r"""(?P<accent>\\(?:["'`^~=.]\s?|[cHkruvdb](?=[\s{])\s?)(?:\{\\?[a-zA-Z]\}|\\?[a-zA-Z])"""
    r"|\\(?:[ioOlL]|ss|ae|AE|oe|OE|aa|AA) )"
    r"|\\(?P<command>[a-zA-Z]+)(?P<argument>\{\}|\{)?|\\(?P<escaped>.)|(?P<brace>[{}])"
)
_STYLE_COMMAND = re.compile(
    r"text(?:bf|it|tt|sc|sf|rm|sl|ul|up|normal|superscript|subscript)?|emph|underline|uline|ul"
    r"|math(?:bf|cal|bb|rm|it|sf|tt|frak|scr)|boldsymbol|bm|operatorname|ensuremath|mbox|url"
    r"|em|bf|it|tt|sc|sf|rm|selectfont|left|right|[bB]igg?|noindent|xspace|relax|par|newline"
    r"|(?:bf|it|sc|tt|sf)(?:series|shape|family)|mkbib\w+|enquote|ce"
)
_REST_OF_SET = re.compile(r"(?![a-zA-Z -]{4,}\})[^\\{}]{0,100}\}(?!\w)")
_ASIDE_COMMAND = re.compile(r"cite[a-z]*|footnote|ref")
_SYMBOLS = {"textbackslash": "\\", "textless": "<", "textgreater": ">", "textbar": "|"} | {
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textquotedbl": '"',
    "textunderscore": "_",
}
_COLOUR_CODE = r"\x1b\[[\d;]{0,30}m"  # in text copied from a terminal
_INVISIBLE = re.compile(
    _COLOUR_CODE + "|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\uf8ff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_HELD_MATH = "\ue000"  # a private-use character, which _INVISIBLE keeps out of the input
_POWER = re.compile(
    r"(?<=\d)(?:<(?:\w+:)?sup>\s*([-+−–]?\d[\d.]*)\s*</(?:\w+:)?sup>"
    r"|\\textsuperscript\{([-+−–]?\d[\d.]*)\})"
)
_UNSPACED = "\u3000-\u9fff，"

_MATH_COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu
    nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph ell hbar imath jmath wp Re Im partial nabla infty emptyset varnothing prime top bot angle
    forall exists neg lnot triangle square Box diamond sharp flat natural dagger ddagger checkmark
    clubsuit diamondsuit heartsuit spadesuit ldots cdots vdots ddots dots colon
    pm mp times div cdot ast star circ bullet oplus ominus otimes oslash odot cap cup sqcap sqcup
    wedge vee land lor setminus backslash ltimes rtimes boxplus boxtimes
    le leq leqslant ge geq geqslant ne neq ll gg sim simeq approx cong equiv propto asymp doteq
    lesssim gtrsim triangleq coloneqq prec preceq succ succeq subset subseteq subsetneq supset
    supseteq sqsubseteq in notin ni not mid nmid parallel perp models vdash dashv
    to gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow uparrow
    downarrow longrightarrow longleftarrow Longrightarrow hookrightarrow rightleftharpoons nearrow
    searrow implies iff
    sum prod coprod int iint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh bmod pmod mod limits nolimits
    frac dfrac tfrac nicefrac binom choose over sqrt overline underline overbrace underbrace
    overset underset stackrel overrightarrow hat widehat tilde widetilde bar vec dot ddot check
    breve acute grave
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr langle rangle lfloor rfloor lceil rceil
    lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert rVert
    mathbb mathbbm mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt mathop mathbin
    boldsymbol bm pmb operatorname text textbf textit textrm textsc textsf texttt textnormal emph
    mbox rm bf it cal sf tt displaystyle textstyle scriptstyle quad qquad
    """.split()  # noqa: SIM905
)
_MATH_SIGNS = frozenset("{}|,;:! %&#_$")


def clean(text: str, *, bibtex: bool = False) -> str:
    """Remove markup and keep every word. With `bibtex`, bare braces and ~ are markup too."""
    if not text:
        return ""
    # Sources escape twice or nest markup; repeating also makes cleaning idempotent.
    for _ in range(8):
        before, text = text, tidy(text)
        if any(map(text.__contains__, _MARKUP_SIGNS)) or (bibtex and "~" in text):
            text = tidy(_clean_once(text, bibtex))
        if text == before:
            break
        bibtex = False
    return text


def tidy(text: str) -> str:
    """Collapse white space, and drop characters that cannot be seen or stored."""
    is_printable = text.isprintable()  # and so has no white space but the plain one
    if not is_printable:
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _LIGATURE.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text)
        text = unicodedata.normalize("NFC", text)
    return text.strip() if is_printable and "  " not in text else " ".join(text.split())


def lines_of(text: str) -> list[str]:
    """Split text into lines, each tidied but for its indent, and with the blank ones between."""
    lines = text.strip().expandtabs(4).splitlines()
    return [(" " * (len(line) - len(line.lstrip())) + tidy(line)).rstrip() for line in lines]


def with_powers(markup: str) -> str:
    """Keep the powers in markup: without its tags, 10<sup>6</sup> would be 106."""
    return _POWER.sub(r"^\1\2", markup) if "sup" in markup else markup


def unwrapped(text: str) -> str:
    """Join the lines of Chinese or Japanese text, which take no space between them."""
    return (
        text if text.isascii() else re.sub(f"(?<=[{_UNSPACED}])\n[ \t]*(?=[{_UNSPACED}])", "", text)
    )


def split_math(text: str) -> list[tuple[str, bool]]:
    """Cut text into (piece, is_math); a math piece keeps its dollars."""
    pieces, position = [], 0
    for match in _MATH.finditer(text) if "$" in text else ():
        pieces += [(text[position : match.start()], False), (match[0], True)]
        position = match.end()
    return [piece for piece in (*pieces, (text[position:], False)) if piece[0]]


def without_math(text: str) -> str:
    """Spell a text's formulas in Unicode, for places that cannot typeset them."""
    if "$" not in text:
        return text
    return "".join(clean(p[1:-1], bibtex=True) if math else p for p, math in split_math(text))


def _clean_once(text: str, bibtex: bool) -> str:
    text = with_powers(text)
    text = _INVISIBLE.sub("", _ENTITY.sub(lambda m: html.unescape(m[0]), text))
    text = _ANCHOR.sub(lambda m: _spell_link(m[2], m[1]), text)
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    text = _OTHER_MATH.sub(lambda m: f"${(m[1] or m[2] or m[3]).strip()}$", text)
    pieces = split_math(text)
    formulas = (_STYLED_WORD.sub(r"\1", piece) for piece, math in pieces if math)
    text = "".join(_HELD_MATH if math else piece for piece, math in pieces)

    # Patterns that look behind are slow, so each is tried only where its sign is.
    if "](" in text:
        text = _MARKDOWN_LINK.sub(lambda m: _spell_link(m[1], m[2]), text)
    for sign, emphasis in _EMPHASES:
        if sign in text and not bibtex:
            text = emphasis.sub(r"\2", text)
    text = re.sub(r"\(cid:\d+\)", "", text).replace("``", "“").replace("''", "”")
    if "---" in text:
        text = re.sub(r"(?<![\s-])---(?![\s-])| --- ", "—", text)
    text = re.sub(
        r"(?<![\\/\s(])~(?<!^~)|(?<![\\/])~(?!\d)" if bibtex else r"~(?=\\(?:cite|ref))", " ", text
    )
    text = _HREF.sub(lambda m: _spell_link(m[2], m[1]), text)
    text = _unwrap_latex(_SETTING.sub(lambda m: _HELD_MATH * m[0].count(_HELD_MATH), text), bibtex)
    return re.sub(_HELD_MATH, lambda _: next(formulas), text)


def _spell_link(label: str, address: str) -> str:
    return address if label in address else f"{label} ({address})"


def _unwrap_latex(text: str, drop_braces: bool) -> str:
    closers: list[str] = []  # what each open brace's partner becomes

    def convert(token: re.Match[str]) -> str:
        if token["accent"]:
            return _accented(token[0]) or token[0][1:]
        if token["escaped"]:
            return " " if token["escaped"] in "\\,;:!" else token["escaped"]
        if token["command"]:
            opener, closer = _command(token["command"], token["argument"] == "{")
            if token["argument"] == "{":
                closers.append(closer)
            return opener
        if token["brace"] == "}":
            return closers.pop() if closers else ""
        # In prose, "{0, 1}" is a set; "{\em word}" and "{B}ayes" are LaTeX groups.
        is_set = not drop_braces and _REST_OF_SET.match(text, token.end())
        closers.append("}" if is_set else "")
        return "{" if is_set else ""

    return _LATEX_TOKEN.sub(convert, text) if any(sign in text for sign in "\\{}") else text


def _command(name: str, has_argument: bool) -> tuple[str, str]:
    """Return what stands for a command, and for the brace that closes its argument."""
    if _STYLE_COMMAND.fullmatch(name):
        return "", ""
    if has_argument and _ASIDE_COMMAND.fullmatch(name):
        return " (", ")"
    symbol = _SYMBOLS.get(name) or _symbol(name) or name
    return (f"{symbol}(", ")") if has_argument else (symbol, "")


@lru_cache(maxsize=4096)
def _accented(latex: str) -> str:
    return str(_converter().latex_to_text(latex)).strip()


def _symbol(name: str) -> str:
    """Return the character that a command stands for, if it takes no arguments."""
    spec = _converter().latex_context.get_macro_spec(name)
    symbol = spec and spec.simplify_repl
    return symbol.strip() if isinstance(symbol, str) and "%" not in symbol else ""


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text()


def is_mathematics(formula: str) -> bool:
    """Tell whether a formula uses known commands only.

    TeX reads ^^5c as a backslash, so not that.
    """
    names = re.findall(r"\\([a-zA-Z]+|.?)", formula, re.S)
    return "^^" not in formula and all(
        name in _MATH_COMMANDS or name in _MATH_SIGNS for name in names
    )

"""Words as written, and the terms that they count as."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

import Stemmer

BREAK = ""  # the term of punctuation, which no phrase crosses

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2,}s|(?i:[b-df-hj-np-tv-z]{2,}[b-df-hj-np-rtv-z]s)")
_PUNCTUATION = ",.;:!?()"
# C++, C# and A*, whose star may be set as math. The ++ of a longer name is a word of its own.
_SIGNED = r"[A-Za-z](?:\+\+|#(?!\w)|(?:\$?\^\{?)?[*∗](?![\w*]))|(?<=\w)\+\+"
# A number that LaTeX lowers or raises is part of its word, as in CO$_2$, $CO_{2}$ and Ca$^{2+}$.
_SCRIPT = r"\$[_^]\{?\d{1,3}[+-]?\}?\$|\}?_(?:\{\d{1,3}\}|\d{1,3}(?=[$A-Z]))"
_WORD = rf"[^\W_{_CJK}]+(?:(?:{_SCRIPT})[^\W_{_CJK}]*)*"
_MARKUP = str.maketrans("", "", "$_^{}+-")
_GREEK = {
    code: unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
GREEK_LETTERS = frozenset([*map(chr, _GREEK), *_GREEK.values()])  # each as a sign and by its name
_PLAIN_WORD = "[A-Za-z0-9]++(?=[ ,.])"  # what `_WORD` would find, but sooner
_TOKEN = re.compile(
    rf"{_PLAIN_WORD}|{_SIGNED}|{_WORD}|[{_CJK}]+|\\[a-zA-Z]+|[{_PUNCTUATION}\n，。；：、]"
)
_ARTICLE = re.compile(r"A(?<!\wA)(?<!\w[ -]A)(?= )")  # and not the A of "vitamin A"
_CAPITALS = re.compile("[A-Z]+")
_NEVER_ACRONYMS = ("AND", "OR", "NOT", "THE")
_ASCII_TOKENS = bytes(c if _TOKEN.match(chr(c)) else ord(" ") for c in range(256))
# Grammar only. The usual lists also hold words that name subjects: "system", "first", "fire".
_FUNCTION_WORDS = """
    a an the this that these those each every either neither both all any some such no none
    another other others same own several many much more most less least enough
    i me my myself we us our ours ourselves you your yours he him his himself she her hers herself
    it its itself they them their theirs themselves who whom whose which what whatever whichever
    something anything nothing everything someone anyone everyone somebody anybody everybody nobody
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would
    become becomes became seem seems seemed get give go made put see show take find found keep
    about above across after against along among amongst around as at before behind below beside
    besides between beyond by down during except for from in into of off on onto out over per
    since through throughout to toward towards under until up upon via with within without due
    and or nor but so yet if unless because although though while whereas whether than then
    when whenever where wherever whereby wherein why how however hence thus therefore thereby
    moreover nevertheless otherwise meanwhile indeed namely instead rather further also too
    not never always often sometimes already still again ever even now here there once only just
    very almost mostly perhaps well else together alone last next former latter whole please
    don doesn didn isn aren wasn weren couldn wouldn shouldn haven hasn ll ve
    s t re et al etc eg ie paper papers using
"""
# Any abstract may say these. They count in a score, but make a poor reason or label.
_STOCK_WORDS = (
    "achieve approach based better demonstrate enable enhance existing experiment extensive"
    " framework important improve introduce method new non novel outperform paradigm performance"
    " present problem propose provide result significantly study technique use work"
)
STOP_WORDS = frozenset([*_FUNCTION_WORDS.split(), BREAK])


def words(text: str) -> list[str]:
    """Split text into words and punctuation. In Chinese, each two neighbouring signs are a word."""
    text = with_grammar_in_lower_case(text)
    if text.isascii() and not any(sign in text for sign in "\\\n+#*$_"):  # the same, but quicker
        text = text.encode().translate(_ASCII_TOKENS).decode()
        for mark in _PUNCTUATION:
            text = text.replace(mark, f" {mark} ")
        return text.split()
    has_cjk = _CJK_RUN.search(text)
    found = [text[start:end] for start, end in spans(text)] if has_cjk else _TOKEN.findall(text)
    if any(sign in text for sign in "$_\\"):
        return [word if word.isalnum() else _without_latex(word) for word in found]
    return found


def _without_latex(word: str) -> str:
    """Write CO$_2$ as CO2, and \\alpha as alpha."""
    if word[0] == "\\":
        name = word[1:].removeprefix("var")
        return name if name.lower() in GREEK_LETTERS else word
    return word if word.isalnum() or word[-1] in "+#*∗" else word.translate(_MARKUP) or word


def spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        if end - start > 2 and _CJK_RUN.match(text, start):
            yield from ((first, first + 2) for first in range(start, end - 1))
        else:
            yield start, end


def located_terms(text: str) -> list[tuple[int, int, str]]:
    """List each term, with the start and the end of its word."""
    text = with_grammar_in_lower_case(text)
    return [(start, end, term(text[start:end])) for start, end in spans(text)]


def with_grammar_in_lower_case(text: str) -> str:
    """Put grammar in lower case. What stays in capitals is a term: WHO, IT, vitamin A."""
    if text.isupper() and " " in text:
        return _CAPITALS.sub(lambda w: w[0].lower() if w[0].lower() in STOP_WORDS else w[0], text)
    return _ARTICLE.sub("a", text)


@lru_cache(maxsize=2**16)
def term(word: str) -> str:
    """Stem a word, without case or accents. Stop words stay whole, to be told from stems."""
    if word[-1] in "+#*∗":
        return re.sub(r"[$^{]", "", word.lower().replace("∗", "*"))
    if not (word := _without_latex(word))[0].isalnum():
        return BREAK
    plain = word.casefold()
    if not plain.isascii() and not _CJK_RUN.match(plain):
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", plain))
        plain = plain.translate(_GREEK)  # TNF-α is TNF-alpha
    if plain in STOP_WORDS:
        is_acronym = word.isupper() and len(word) <= 3 and word not in _NEVER_ACRONYMS
        return f"{plain}_" if is_acronym else plain
    # Snowball leaves the plural of an acronym without vowels (LLMs, GNNs) as it is.
    if _PLURAL_ACRONYM.fullmatch(word):
        plain = plain[:-1]
    stem = str(Stemmer.Stemmer("english", 0).stemWord(plain))  # an instance is not thread-safe
    return f"{stem}_" if stem in STOP_WORDS else stem


def terms(text: str) -> list[str]:
    return [term(word) for word in words(text)]


STOCK_TERMS = frozenset(terms(_STOCK_WORDS))


def content_terms(text: str) -> list[str]:
    return [found for found in terms(text) if found not in STOP_WORDS]


def is_cjk(text: str) -> bool:
    return bool(_CJK_RUN.match(text))


def joined(neighbours: Sequence[str]) -> str:
    """Join neighbouring words as they were written; Chinese ones overlap by a sign."""
    text = neighbours[0]
    for word in neighbours[1:]:
        if text[-1] == word[0] and is_cjk(word):
            text += word[1:]
        else:
            text += word if word == "++" else f" {word}"
    return text

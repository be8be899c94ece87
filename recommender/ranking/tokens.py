"""Words as written, and the terms that they count as."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

BREAK = ""  # the term of punctuation, which no phrase crosses

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2,}s|(?i:[b-df-hj-np-tv-z]{2,}[b-df-hj-np-rtv-z]s)")
_TOKEN = re.compile(rf"[^\W_{_CJK}]+|[{_CJK}]+|\\[a-zA-Z]+|[,.;:!?()\n，。；：、]")
# scikit-learn's list holds words that name subjects in science; those stay searchable.
_SUBJECT_WORDS = (
    "system fire thin thick top bottom bill empty full side front back few one two three first"
    " second third move call name detail mill interest fill cry part serious amount"
)
_FILLER = "s t et al does did doing just paper papers using"
# Any abstract may say these. They count in a score, but make a poor reason or label.
_STOCK_WORDS = (
    "achieve approach based better demonstrate enable enhance existing experiment extensive"
    " framework important improve introduce method new non novel outperform paradigm performance"
    " present problem propose provide result significantly study technique use work"
)
STOP_WORDS = (ENGLISH_STOP_WORDS - set(_SUBJECT_WORDS.split())) | set(_FILLER.split()) | {BREAK}


def words(text: str) -> list[str]:
    """Words and punctuation. Chinese has no spaces, so each two neighbouring signs are a word."""
    if text.isascii() or not _CJK_RUN.search(text):
        return _TOKEN.findall(text)
    return [text[start:end] for start, end in spans(text)]


def spans(text: str) -> Iterator[tuple[int, int]]:
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        if end - start > 2 and _CJK_RUN.match(text, start):
            yield from ((first, first + 2) for first in range(start, end - 1))
        else:
            yield start, end


@lru_cache(maxsize=2**16)
def term(word: str) -> str:
    """A word's stem, without case or accents. Stop words stay whole, to be told from stems."""
    if not word[0].isalnum():
        return BREAK
    plain = word.casefold()
    if not plain.isascii() and not _CJK_RUN.match(plain):
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", plain))
    if plain in STOP_WORDS:
        return plain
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
    """Neighbouring words as they were written; Chinese ones overlap by a sign."""
    text = neighbours[0]
    for word in neighbours[1:]:
        text += word[1:] if text[-1] == word[0] and is_cjk(word) else f" {word}"
    return text

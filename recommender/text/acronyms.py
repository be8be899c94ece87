"""The acronyms that a collection defines, as in "key-value (KV)".

Papers are indexed under both forms. Adding the other form to a query instead would let a rare
acronym outweigh the words that were typed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Ints
from recommender.sparse import stack
from recommender.text import tokens
from recommender.text.vocabulary import Texts, Vocabulary

_ACRONYM = re.compile(r"[A-Za-z]?[A-Z][A-Za-z0-9]{0,5}[A-Z]s?")
_LONGEST_FORM = 14  # words


def find_acronyms(texts: Texts, vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Map each acronym's term to the terms of the long form that most of its definitions give."""
    definitions: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for acronym, before in sorted(_bracketed(texts)):
        if long_form := _spelling_out(acronym.removesuffix("s"), before):
            definitions[tokens.term(acronym)][tuple(map(tokens.term, long_form))] += 1
    commonest = {short: forms.most_common(1)[0] for short, forms in definitions.items()}
    spellings = dict(zip(vocabulary.terms, vocabulary.spellings, strict=True))
    return {
        short: list(form)
        for short, (form, uses) in commonest.items()
        if 2 * uses >= definitions[short].total() and short not in form
        # "CARE" may name a method, but the word "care" seldom means that.
        if sum(map(str.isupper, spellings.get(short, ""))) > 1
    }


def implied_counts(
    counts: csr_array, acronyms: dict[str, list[str]], vocabulary: Vocabulary
) -> csr_array:
    """Count one use of the other form, for a paper with only an acronym or only its long form."""
    if not acronyms:
        return csr_array(counts.shape, dtype=np.float32)

    def table(columns: Iterable[Ints]) -> csr_array:
        rows = [(own.astype(np.int32), np.ones(len(own), np.float32)) for own in columns]
        return stack(rows, len(vocabulary))

    long_forms = [np.unique(vocabulary.columns(form)) for form in acronyms.values()]
    short, long = table(vocabulary.columns([term]) for term in acronyms), table(long_forms)
    present = counts.sign()
    has_short = present @ short.T
    # A paper has a long form if it has every phrase in it.
    has_long = present @ table(c[c >= len(vocabulary.terms)] for c in long_forms).T
    needed = np.array([len(form) - 1 for form in acronyms.values()])
    has_long.data = (has_long.data >= needed[has_long.indices]).astype(np.float32)
    implied = (has_short @ long + has_long @ short).sign()
    return csr_array(implied - implied * present)


def _bracketed(texts: Texts) -> Iterator[tuple[str, list[str]]]:
    """Yield each acronym that stands in brackets, with the words before it in its sentence."""
    words, stream = texts.words, texts.stream
    if "(" not in words or ")" not in words:
        return
    is_bracketed = (stream[:-2] == words.index("(")) & (stream[2:] == words.index(")"))
    for start in np.flatnonzero(is_bracketed).tolist():
        if _ACRONYM.fullmatch(acronym := words[stream[start + 1]]):
            before = " ".join(words[n] for n in stream[max(0, start - _LONGEST_FORM) : start])
            yield acronym, [w for w in before.rpartition(".")[2].split() if w[0].isalnum()]


def _spelling_out(acronym: str, words: list[str]) -> list[str]:
    """Return the last words if their initials spell the acronym, small words aside."""
    letters = list(acronym.lower())
    for taken, word in enumerate(reversed(words), 1):
        if word[0].lower() == letters[-1]:
            letters.pop()
            if not letters:
                return words[-taken:]
        elif taken == 1 or word.lower() not in tokens.STOP_WORDS:
            break
    return []

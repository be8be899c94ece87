"""The reader's words in the collection's spelling: capitals, hyphens and typing errors."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommender.text import tokens
from recommender.text.vocabulary import Usage

_WORD = re.compile(r"[^\W_]+")
_HYPHENATED = re.compile(r"\b([^\W_]+)[-‐‑]([^\W_]+)\b")
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[drs]?|ers|ing|ations?)$)")
_EVIDENT_FROM = 7  # letters. A shorter word is often one letter away from another real word


def respelled(text: str, usage: Usage) -> str:
    """Spell words as the papers do: "covid19" as "covid 19", and "t cell" as "T cell"."""
    forms = usage.vocabulary.forms

    def rejoined(found: re.Match[str]) -> str:
        is_broken = not usage.papers_with(*map(tokens.term, found.groups()))
        return (
            found[1] + found[2]
            if is_broken and (found[1] + found[2]).lower() in forms
            else found[0]
        )

    def respell(word: str, before: str, after: str) -> str:
        lower = word.lower()
        if word in ("AND", "OR"):  # a database's operators
            return word
        if lower in tokens.STOP_WORDS:
            return _with_its_case(word, before, after, usage)
        american = _BRITISH.sub("z", word)
        if american != word and (american.lower() in forms or lower not in forms):  # "expertise"
            return max(word, american, key=lambda form: usage.papers_with(tokens.term(form)))
        return word if usage.papers_with(tokens.term(word)) else next(_cuts(word, usage), word)

    return _each_word(_HYPHENATED.sub(rejoined, tokens.with_grammar_in_lower_case(text)), respell)


def variants(text: str, usage: Usage) -> list[str]:
    """List other spellings that papers use: "finetuning" for "fine-tuning", and the reverse."""
    words = tokens.words(text)
    hyphenated = set(re.findall(r"([^\W_]+)-(?=([^\W_]+))", text))
    whole = (a + b for a, b in pairwise(words) if (a, b) in hyphenated or b.isdigit())
    known = [word for word in whole if usage.papers_with(tokens.term(word))]
    return known + [cut for word in words for cut in _cuts(word, usage)]


def corrected(text: str, usage: Usage, is_known: Callable[[str], bool]) -> str:
    """Mend evident typing errors. `is_known` tells whether any paper has a term."""

    def correct(word: str, before: str, after: str) -> str:
        if not _may_be_mistyped(word):
            return word
        if usage.papers_with(term := tokens.term(word)) > 2:  # "reinforcment" has the right stem
            if word.lower() in usage.vocabulary.forms:
                return word
            alike = (
                n for n in _near(word, usage, 1) if tokens.term(n) == term and n[-2:] == word[-2:]
            )
            return next((_in_case_of(word, near, usage) for near in alike), word)
        meant = {near: _support(near, before, after, usage) for near in _near(word, usage, 2)}
        # Papers have typing errors too, so a rare word gives way to a far commoner phrase.
        least = 10 * (1 + _support(word, before, after, usage)) if is_known(term) else 1
        best = max(meant, key=meant.__getitem__, default="")
        if meant.get(best, 0) >= least:
            return _in_case_of(word, best, usage)
        for near in () if is_known(term) else _near(word, usage, 1):
            if len(word) >= _EVIDENT_FROM or sorted(near) == sorted(word.lower()):
                return _in_case_of(word, near, usage)
        return word

    once = _each_word(text, correct)
    return once if once == text else _each_word(once, correct)  # a mended word vouches for the next


def unknown_words(text: str, usage: Usage) -> dict[str, str]:
    """Map each word that no paper has to what may have been meant, or to nothing."""
    if len(text.split()) > 40:  # in a page of prose, a few unknown words are no news
        return {}
    unknown = [
        word
        for word in dict.fromkeys(tokens.words(text))
        if word.isalpha() and not tokens.is_cjk(word)
        if (term := tokens.term(word)) not in tokens.STOP_WORDS and not usage.papers_with(term)
    ]
    return {word: next(_likely_meant(word, usage), "") for word in unknown[:8]}


def _likely_meant(word: str, usage: Usage) -> Iterator[str]:
    """Find the words of which this one is likely a slip: two swapped letters, or an edit in five.

    A word that hardly any paper has is no likelier than the one that was typed.
    """
    for near in _near(word, usage, 2) if _may_be_mistyped(word) else ():
        edits = OSA.distance(near, word.lower())
        is_close = 5 * edits <= len(word) or (edits == 1 and sorted(near) == sorted(word.lower()))
        if is_close and usage.papers_with(tokens.term(near)) > usage.papers / 1000:
            yield near


def _each_word(text: str, change: Callable[[str, str, str], str]) -> str:
    """Apply `change` to each word with its two neighbours, of which punctuation is one."""

    def changed(found: re.Match[str]) -> str:
        before = re.search(r"[^\W_]+(?=[ -]$)", text[max(0, found.start() - 30) : found.start()])
        after = (
            _WORD.match(text, found.end() + 1) if text.startswith((" ", "-"), found.end()) else None
        )
        return change(found[0], before[0] if before else ".", after[0] if after else ".")

    return _WORD.sub(changed, text)


def _support(word: str, before: str, after: str, usage: Usage) -> int:
    """Count the papers that have the word beside one of these neighbours."""
    first, term, last = map(tokens.term, (before, word, after))
    return (usage.papers_with(first, term) if first not in tokens.STOP_WORDS else 0) + (
        usage.papers_with(term, last) if last not in tokens.STOP_WORDS else 0
    )


def _with_its_case(word: str, before: str, after: str, usage: Usage) -> str:
    """Choose a single letter's case: a term in "vitamin a", and grammar in "I study a model"."""
    if len(word) > 1 or before == after == ".":
        return word
    if word in ("A", "S", "T"):
        return word
    as_grammar, as_term = (_support(w, before, after, usage) for w in (word.lower(), word.upper()))
    return (
        word.upper() if as_term > as_grammar and (word in "st" or before != ".") else word.lower()
    )


def _cuts(word: str, usage: Usage) -> Iterator[str]:
    """Cut a word into two that papers have side by side."""
    forms, lower = usage.vocabulary.forms, word.lower()
    for place in range(1, len(word)):
        head, tail = lower[:place], lower[place:]
        is_signed = head[-1].isalpha() and (tail.isdigit() or tail in tokens.GREEK_LETTERS)
        are_words = min(len(head), len(tail)) > 2 and head in forms and tail in forms
        if is_signed or are_words or head in tokens.GREEK_LETTERS:
            first, second = tokens.term(head), tokens.term(tail)
            if first not in tokens.STOP_WORDS and usage.papers_with(first, second):
                yield f"{word[:place]}-{word[place:]}"


def _may_be_mistyped(word: str) -> bool:
    return len(word) >= 4 and word.isascii() and word.isalpha() and word[1:].islower()


def _near(word: str, usage: Usage, most: int) -> list[str]:
    """List written words within so many edits, one for every four letters; the likeliest first."""
    vocabulary, word = usage.vocabulary, word.lower()
    found = process.extract(
        word,
        vocabulary.forms_by_initial.get(word[0], []),
        scorer=OSA.distance,
        score_cutoff=min(most, len(word) // 4),
        limit=None,
    )
    likelihood = {
        form: (usage.frequencies[column] + (form == vocabulary.spellings[column].lower()))
        / 100**edits
        for form, edits, _ in found
        if edits and vocabulary.is_keyword[column := vocabulary.forms[form]]
    }
    return sorted(likelihood, key=likelihood.__getitem__, reverse=True)


def _in_case_of(word: str, meant: str, usage: Usage) -> str:
    usual = usage.vocabulary.spellings[usage.vocabulary.forms[meant]]
    if word.istitle():
        return meant.title()
    return usual if usual.lower() == meant and not usual.istitle() else meant

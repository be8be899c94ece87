"""Words that no paper has, and what may have been meant."""

import difflib

from recommender.arrays import Ints
from recommender.text import tokens
from recommender.text.vocabulary import Vocabulary


def unknown_words(text: str, vocabulary: Vocabulary, frequencies: Ints) -> dict[str, str]:
    """Each with its suggestion."""
    if len(text.split()) > 40:  # in a page of prose, a few unknown words are no news
        return {}
    unknown = [
        word
        for word in dict.fromkeys(tokens.words(text))
        if word.isalpha() and not tokens.is_cjk(word)
        if (term := tokens.term(word)) not in tokens.STOP_WORDS
        if term not in vocabulary.column_of
    ]
    return {word: _suggestion(word, vocabulary, frequencies) for word in unknown[:8]}


def _suggestion(word: str, vocabulary: Vocabulary, frequencies: Ints) -> str:
    """A known word that is close to this one, or nothing."""
    word = word.lower()
    near = {
        spelling.lower(): column
        for column, spelling in enumerate(vocabulary.spellings)
        if abs(len(spelling) - len(word)) <= 3
        and word[0] in spelling[:2].lower()
        and frequencies[column]
    }

    def likelihood(spelling: str) -> float:
        # Papers have typing errors too, so a common word beats a slightly closer rare one.
        closeness = difflib.SequenceMatcher(None, word, spelling).ratio()
        return closeness + 0.02 * float(frequencies[near[spelling]] ** 0.25)

    found = max(difflib.get_close_matches(word, near, n=5, cutoff=0.78), key=likelihood, default="")
    return vocabulary.spellings[near[found]] if found else ""

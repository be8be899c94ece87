"""Why a text finds little: another language than the papers', or words that no paper has."""

import difflib
import math
import re
import unicodedata
from collections import Counter

from recommender.ranking import tokens
from recommender.ranking.index import Index

_FUNCTION_WORDS = {
    "English": "the of and for with in to is are that this we on from by",
    "German": "der die das und für mit ich mich von zu ist nicht ein eine über auf im bei des den",
    "French": "le la les des et pour avec je de du un une est dans sur aux au par que",
    "Spanish": "el la los las y para con de del un una en es por me que sobre",
    "Portuguese": "os e para com de do da dos das um uma em por que sobre",
    "Italian": "il lo gli le e per con di del della una che sono mi nel alle",
    "Dutch": "het een en voor met van ik niet naar ben over",
}
_SCRIPTS = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}


def language(text: str) -> str:
    """A language's or script's name, or nothing where a few keywords do not tell."""
    if not text.isascii():
        scripts = Counter(unicodedata.name(c, "?").split()[0] for c in text[:2000] if c.isalpha())
        # A Chinese sign says about as much as three letters.
        scripts.update({name: 2 * scripts[name] for name in _SCRIPTS})
        script = max(scripts, key=scripts.__getitem__)
        if scripts[script] and script != "LATIN":
            script = "HIRAGANA" if scripts["HIRAGANA"] else script
            return _SCRIPTS.get(script, f"{script.title()} script")
    words = {word for word in re.findall(r"[^\W\d_]+", text[:2000]) if word.islower()}
    hits = {name: len(words & set(common.split())) for name, common in _FUNCTION_WORDS.items()}
    likeliest = max(hits, key=hits.__getitem__)
    has_accents = any(not word.isascii() for word in words)
    return likeliest if hits[likeliest] + has_accents > 1 and hits[likeliest] else ""


def without_function_words(text: str, language_name: str) -> str:
    """French "par" is no match for "on par with"."""
    common = _FUNCTION_WORDS.get(language_name, "").split()
    return " ".join(word for word in text.split() if word.lower() not in common)


def _unknown_words(index: Index, text: str) -> list[str]:
    if len(text.split()) > 40:  # in a page of prose, a few unknown words are no news
        return []
    return [
        word
        for word in dict.fromkeys(tokens.words(text))
        if word.isalpha() and not tokens.is_cjk(word)
        if (term := tokens.term(word)) not in tokens.STOP_WORDS
        if term not in index.vocabulary.column_of
    ][:8]


def has_typing_error(index: Index, text: str) -> bool:
    return any(_suggestion(index, word.lower()) for word in _unknown_words(index, text))


def spelling_notices(index: Index, text: str) -> list[str]:
    notices, hopeless = [], []
    for word in _unknown_words(index, text):
        if suggestion := _suggestion(index, word.lower()):
            notices.append(f"No paper has “{word}”. Did you mean “{suggestion}”?")
        else:
            hopeless.append(f"“{word[:40]}”")
    return notices + [f"No paper has {', '.join(hopeless)}."] * bool(hopeless)


def _suggestion(index: Index, word: str) -> str:
    vocabulary, having = index.vocabulary, index.papers_having
    near = {
        spelling.lower(): column
        for column, spelling in enumerate(vocabulary.spellings)
        if abs(len(spelling) - len(word)) <= 3
        and word[0] in spelling[:2].lower()
        and having[column]
    }

    def likelihood(spelling: str) -> float:
        # Papers have typing errors too, so a common word beats a slightly closer rare one.
        closeness = difflib.SequenceMatcher(None, word, spelling).ratio()
        return closeness + 0.02 * math.pow(having[near[spelling]], 0.25)

    found = max(difflib.get_close_matches(word, near, n=5, cutoff=0.78), key=likelihood, default="")
    return vocabulary.spellings[near[found]] if found else ""

"""Which language a text is in."""

import re
import unicodedata
from collections import Counter

_FUNCTION_WORDS = {
    "English": "the of and for with in to is are that this we on from by",
    "German": "der die das und für mit ich mich von zu ist nicht ein eine über auf im bei des den",
    "French": "le la les des et pour avec je de du un une est dans sur aux au par que",
    "Spanish": "el la los las y para con de del un una en es por me que sobre",
    "Portuguese": "os e para com de do da dos das um uma em por que sobre",
    "Italian": "il lo gli le e per con di del della una che sono mi nel alle",
    "Dutch": "het een en voor met van ik niet naar ben over",
}
# English has these too, in names and loans, so they alone show no other language.
_ALSO_IN_ENGLISH = frozenset(
    "van von der den de des du la le les el los las di del della da das do dos"  # noqa: SIM905
    " au en un die per par con met me e y em im".split()
)
_SCRIPTS = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "HANGUL": "Korean"}


def language(text: str) -> str:
    """Name a text's language or script, or nothing where a few keywords do not tell."""
    if not text.isascii():
        scripts = Counter(unicodedata.name(c, "?").split()[0] for c in text[:2000] if c.isalpha())
        # A Chinese sign says about as much as three letters.
        scripts.update({name: 2 * scripts[name] for name in _SCRIPTS})
        script = max(scripts, key=scripts.__getitem__)
        if scripts[script] and script != "LATIN":
            script = "HIRAGANA" if scripts["HIRAGANA"] else script
            return _SCRIPTS.get(script, f"{script.title()} script")
    words = {word for word in re.findall(r"[^\W\d_]+", text[:2000]) if word.islower()}
    shared = {name: words & set(common.split()) for name, common in _FUNCTION_WORDS.items()}
    hits = {name: len(own) if own - _ALSO_IN_ENGLISH else 0 for name, own in shared.items()}
    likeliest = max(hits, key=hits.__getitem__)
    has_accents = any(not word.isascii() for word in words)
    return likeliest if hits[likeliest] >= (1 if has_accents else 2) else ""


def without_function_words(text: str, language_name: str) -> str:
    """Drop a language's function words: French "par" is no match for "on par with"."""
    common = _FUNCTION_WORDS.get(language_name, "").split()
    return " ".join(word for word in text.split() if word.lower() not in common)

"""What a reader should be told about an outcome as a whole."""

from recommender.ranking import tokens, wording
from recommender.ranking.outcome import Outcome


def notices(outcome: Outcome) -> list[str]:
    """Why the result is empty, if it is, and what is odd about the interest text."""
    ranker = outcome.ranker
    found = [] if len(outcome.top(1)) else [_why_empty(outcome)]
    for text in outcome.prior.texts if outcome.papers else ():
        if language := ranker.foreign_language(text):
            papers = " and ".join(ranker.languages[:2])
            found.append(f"Your text is in {language}, but the papers are in {papers}.")
        else:
            found += wording.spelling_notices(ranker.index, text)
    return list(dict.fromkeys(found))


def _why_empty(outcome: Outcome) -> str:
    if not outcome.papers:
        return "There are no papers to rank."
    if not outcome.prior.allowed.any():
        return "No paper passes the words that you required (+) or excluded (-)."
    if not outcome.listed.any():
        return "No paper is left: all are rated or filtered out."
    if outcome.learned:
        return f"No paper matches your {'interests' if outcome.has_text else 'ratings'}."
    if not outcome.has_text:
        return "There is nothing to rank by yet: give some interests or like a paper."
    if not tokens.content_terms(" ".join(outcome.prior.texts)):
        return "Nothing matches: the text names no subject to look for."
    if outcome.matches.any():
        return "The papers that match are all filtered out."
    return "No paper matches your interests."

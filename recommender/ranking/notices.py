"""What a reader should be told about a result as a whole."""

from recommender.ranking.interests import foreign_language
from recommender.ranking.pipeline import Result
from recommender.text import tokens
from recommender.text.spelling import unknown_words


def notices(result: Result) -> list[str]:
    """Why the result is empty, if it is, and what is odd about the interest text."""
    corpus = result.corpus
    found = [] if len(result.top(1)) else [_why_empty(result)]
    for text in result.query.interests if len(corpus) else ():
        if language := foreign_language(corpus, text):
            papers = " and ".join(corpus.languages[:2])
            found.append(f"Your text is in {language}, but the papers are in {papers}.")
            continue
        unknown = unknown_words(text, corpus.vocabulary, corpus.frequencies)
        found += [f"No paper has “{w}”. Did you mean “{s}”?" for w, s in unknown.items() if s]
        if hopeless := [f"“{word[:40]}”" for word, meant in unknown.items() if not meant]:
            found.append(f"No paper has {', '.join(hopeless)}.")
    return list(dict.fromkeys(found))


def has_typing_error(result: Result) -> bool:
    known = result.corpus.vocabulary, result.corpus.frequencies
    return any(any(unknown_words(text, *known).values()) for text in result.query.interests)


def _why_empty(result: Result) -> str:
    has_text = bool(result.request.interest.strip())
    if not len(result.papers):
        return "There are no papers to rank."
    if not result.scores.text.allowed.any():
        return "No paper passes the words that you required (+) or excluded (-)."
    if not result.listed.any():
        return "No paper is left: all are rated or filtered out."
    if result.scores.feedback:
        return f"No paper matches your {'interests' if has_text else 'ratings'}."
    if not has_text:
        return "There is nothing to rank by yet: give some interests or like a paper."
    if not tokens.content_terms(" ".join(result.query.interests)):
        return "Nothing matches: the text names no subject to look for."
    if result.matches.any():
        return "The papers that match are all filtered out."
    return "No paper matches your interests."

"""The list of paper cards: one component, and the data that it is drawn from."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from recommender.library import Desk, Version
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import sentences, shorten
from recommender.ranking import tokens
from recommender.ranking.explanation import NO_MATCH, Explanation, Part
from recommender.ranking.outcome import Outcome
from recommender.ranking.reasons import Reasons
from recommender.ui import components
from recommender.ui.segments import segments
from recommender.ui.sidebar import area_name
from recommender.ui.tab import Tab, View

Card = dict[str, Any]

_SNIPPET_LENGTH = 260
_AUTHORS_SHOWN = 6
_HIGHLIGHTED = 6


def show_cards(
    tab: Tab,
    desk: Desk,
    name: str,
    cards: list[Card],
    outcome: Outcome | None = None,
    **options: object,
) -> None:
    """Draw the view `name`. The options are listed at the top of component/list.js."""
    view, marks = tab.views[name], desk.marks
    opened = (desk.shelf.row_of[key] for key in view.opened if outcome and key in desk.shelf.row_of)
    versions = desk.library.versions(card["id"] for card in cards)
    for card in cards:
        if merged := versions.get(card["id"]):
            card["versions"] = [_version(version) for version in merged]
    in_sight = {card["id"] for card in cards}
    imported = (key for key in marks.library if key in in_sight)
    data = {
        "name": name,
        "context": view.context,
        "revision": desk.library.revision(),
        "byMeaning": bool(outcome and outcome.meaning),
        "cards": cards,
        "ratings": dict.fromkeys(imported, "imported") | marks.ratings,
        "saved": marks.saved,
        "muted": marks.muted,
        "details": {outcome.papers[row].id: _details(outcome, row) for row in opened}
        if outcome
        else None,
    }
    components.mount(tab, "cards", f"cards-{name}", data | options)


def _version(copies: list[Version]) -> dict[str, Any]:
    paper, name = copies[0].paper, copies[0].source
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 1 else "".join(paper.authors)
    source = f"from {name}" if name else "from a removed import or a backup"
    about = filter(
        None, [authors, shorten(paper.venue, 40), str(paper.year or ""), paper.doi, source]
    )
    return {
        "records": [copy.record for copy in copies],
        "title": without_math(paper.title),
        "about": " · ".join(about),
    }


def plain_card(desk: Desk, paper: Paper, explanation: Explanation | None = None) -> Card:
    raising, lowering = _highlights(explanation)
    unnamed = len(paper.authors) - _AUTHORS_SHOWN
    return {
        "id": paper.id,
        "name": without_math(paper.title),
        "title": segments(paper.title, raising),
        "url": paper.link,
        "pdf": paper.pdf_link,
        "authors": ", ".join(paper.authors[:_AUTHORS_SHOWN])
        + f" and {unnamed} more" * (unnamed > 0),
        "badges": _badges(desk, paper),
        "snippet": segments(_snippet(paper.abstract, raising), raising, lowering),
        "abstract": segments(paper.abstract, raising, lowering),
    }


def ranked_cards(
    desk: Desk, outcome: Outcome, rows: Sequence[int], view: View | None = None
) -> list[Card]:
    """Cards with their rank, match and reasons. With a view, those that rose in it say so."""
    ranks = outcome.ranks
    earlier = view.earlier_ranks if view else None  # read once: a newer run may clear it meanwhile
    # Against the whole collection's best, or a filter would make poor matches look good.
    best_score = float(outcome.scores[outcome.unrated].max(initial=0))
    cards = []
    for row, explanation in zip(rows, Reasons(outcome).explain_all(rows), strict=True):
        card = plain_card(desk, outcome.papers[row], explanation)
        is_match = outcome.matches[row] and best_score > 0
        card |= {
            "rank": int(ranks[row]),
            "match": round(min(1, max(0, float(outcome.scores[row]) / best_score)), 2)
            if is_match
            else 0,
            "why": str(explanation) if outcome.matches[row] else NO_MATCH,
            "interest": explanation.interest,
        }
        if earlier is not None and (was := int(earlier[row])):
            # Moving up because a rated paper left the list is not rising.
            still_ahead = ((earlier > 0) & (earlier < was) & (ranks > 0)).sum()
            card["rose"] = max(0, int(still_ahead) + 1 - card["rank"])
        cards.append(card)
    if view and earlier is None:
        view.earlier_ranks = ranks
    return cards


def _highlights(explanation: Explanation | None) -> tuple[set[str], set[str]]:
    def terms(parts: list[Part]) -> set[str]:
        return {term for part in parts for term in tokens.content_terms(part.name)}

    if not explanation:
        return set(), set()
    return terms(explanation.reasons_for(_HIGHLIGHTED)), terms(explanation.reasons_against())


def _snippet(abstract: str, raising: set[str]) -> str:
    """From the sentence with most of the raising terms on."""
    parts, terms = _sentences_with_terms(abstract[:5000])
    hits = [len(raising & own) for own in terms]
    first = hits.index(max(hits)) if hits else 0
    return "… " * bool(first) + shorten(" ".join(parts[first:]), 2 * _SNIPPET_LENGTH)


@lru_cache(maxsize=256)
def _sentences_with_terms(text: str) -> tuple[list[str], list[set[str]]]:
    parts = sentences(text)
    return parts, [set(tokens.terms(sentence)) for sentence in parts]


def _badges(desk: Desk, paper: Paper) -> list[tuple[str, str]]:
    """Each with its kind: "strong" ones stand out."""
    poster = paper.poster
    where = " ".join([poster.session, poster.board]).strip() if poster else ""
    published = paper.date or " ".join(
        filter(None, [shorten(paper.venue, 40), str(paper.year or "")])
    )
    strong = [
        paper.presentation * (paper.presentation != "poster"),
        "in your library" * (paper.id in desk.marks.library),
    ]
    plain = [
        area_name(paper.topic) if "Everything Else" in paper.topic else paper.topic.split("->")[-1],
        where or published,
        "no abstract" * (not paper.abstract),
        "derived label" * paper.title_derived,
    ]
    return [(text, "strong") for text in strong if text] + [(text, "") for text in plain if text]


def _details(outcome: Outcome, row: int) -> dict[str, Any]:
    explanation = Reasons(outcome).explain(row)
    leading = explanation.leading_terms(8) + explanation.leading_terms(4, lowering=True)
    rest = [part for part in explanation.terms if part not in leading]
    others = [Part(f"{len(rest)} other terms", sum(part.value for part in rest))] * bool(rest)
    named = {
        f"meaning ({explanation.meaning_share:.0%} of what raised it)": explanation.meaning,
        "fair share for this interest": explanation.balance,
        "matches nothing": explanation.no_match,
    }
    others += [Part(name, value) for name, value in named.items() if value]
    is_scored = bool(explanation.parts)
    return {
        "terms": [(part.name, part.value) for part in leading],
        "others": [(part.name, part.value) for part in others],
        "total": float(outcome.scores[row]) if is_scored else None,
        "sentence": segments(explanation.sentence),
        "resembles": [linked(paper) for paper in explanation.resembles],
        "similar": [linked(outcome.papers[other]) for other in outcome.ranker.similar(row, 4)],
    }


def linked(paper: Paper) -> dict[str, Any]:
    return {"title": segments(paper.title), "url": paper.link}

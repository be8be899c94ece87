"""The list of paper cards: one component, and the data that it is drawn from."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from recommender.arrays import Ints
from recommender.explain.explainer import Explainer
from recommender.explain.explanation import NO_MATCH, Explanation, Part
from recommender.library import Result, Workspace, steering
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.gists import marked_parts, summary
from recommender.papers.institutions import main_ones
from recommender.papers.kinds import code_link, kinds_of
from recommender.papers.labels import shorten
from recommender.text import tokens
from recommender.ui.tab import Tab, View
from recommender.ui.widgets import card_details, components
from recommender.ui.widgets.segments import Segment, segments

Card = dict[str, Any]

_SNIPPET_LENGTH = 520  # letters
_AUTHORS_SHOWN = 6
_HIGHLIGHTED = 6


def show_cards(
    tab: Tab,
    workspace: Workspace,
    name: str,
    cards: list[Card],
    result: Result | None = None,
    **options: object,
) -> None:
    """Draw the view `name`. The options are those of ListData in component/types.d.ts."""
    view, marks = tab.views[name], workspace.marks
    versions = workspace.library.merges.versions(card["id"] for card in cards)
    for card in cards:
        if merged := versions.get(card["id"]):
            card["versions"] = list(map(card_details.version, merged))
    in_sight = {card["id"] for card in cards}
    imported = (key for key in marks.imported_likes if key in in_sight)
    data: dict[str, object] = {
        "name": name,
        "context": view.context,
        "revision": workspace.library.revision(),
        "restoredAt": workspace.library.restored_at(),
        "byMeaning": _meaning_level(result),
        "cards": cards,
        "reasons": _reasons_since_a_mute(result, view, cards) if result else {},
        "ratings": dict.fromkeys(imported, "imported") | marks.ratings,
        "saved": marks.saved,
        "muted": marks.muted,
        "follows": marks.follows,
    }
    data |= card_details.of_opened(workspace, view.opened, result)
    components.mount(tab, "list", f"cards-{name}", data | options)


def _reasons_since_a_mute(result: Result, view: View, cards: list[Card]) -> dict[str, Card]:
    """Renew the reasons of each card that the screen may hold still, even one that left the top."""
    view.drawn = drawn = view.drawn | {card["id"] for card in cards if "subjectKey" in card}
    view.mutes.add(tuple(result.request.muted))
    if len(view.mutes) == 1:
        return {}
    rows, explainer = result.papers.rows_of(drawn), Explainer(result)
    explained = zip(rows, explainer.explain(rows), strict=True)
    return {result.papers[row].id: _reasons(explainer, row, why) for row, why in explained}


def _reasons(explainer: Explainer, row: int, why: Explanation, names_subject: bool = True) -> Card:
    """Make the paper's text with the words that counted, and the line that says why."""
    result, (raising, lowering) = explainer.result, _highlights(why)
    raising.update(explainer.steering)
    line = why.beyond_subject() if names_subject and result.subject_at(row) else str(why)
    answer = shorten(explainer.answer(row, why), _SNIPPET_LENGTH)
    return _texts(result.papers[row], raising, lowering) | {
        "why": line,
        "answer": segments(answer, raising, lowering),
        "isMatch": line != NO_MATCH,
    }


def _texts(paper: Paper, raising: Collection[str] = (), lowering: Collection[str] = ()) -> Card:
    abstract: list[Segment] = []
    for role, text in marked_parts(paper.abstract):
        abstract += [{"part": role}] * bool(role) + segments(text, raising, lowering)
    return {
        "title": segments(paper.title, raising),
        "snippet": segments(shorten(summary(paper), _SNIPPET_LENGTH), raising, lowering),
        "abstract": abstract,
    }


def _meaning_level(result: Result | None) -> int:
    """Return 0 for keywords only, 1 where the best papers are embedded, and 2 where all are."""
    if not (result and result.embeddings):
        return 0
    return 2 if result.embeddings.is_complete else 1


def plain_card(workspace: Workspace, paper: Paper) -> Card:
    return _heading(workspace, paper) | _texts(paper) | {"why": ""}


def _heading(workspace: Workspace, paper: Paper) -> Card:
    authors = ", ".join(paper.authors[:_AUTHORS_SHOWN])
    unnamed = len(paper.authors) - _AUTHORS_SHOWN
    return {
        "id": paper.id,
        "name": without_math(paper.title),
        "url": paper.link,
        "pdf": paper.pdf_link,
        "authors": f"{authors} and {unnamed} more" if unnamed > 0 else authors,
        "institutions": " · ".join(main_ones(paper.institutions, card_details.INSTITUTIONS_SHOWN)),
        "code": code_link(paper),
        "badges": _badges(workspace, paper),
    }


def ranked_cards(
    workspace: Workspace,
    result: Result,
    rows: Sequence[int],
    view: View | None = None,
    *,
    explainer: Explainer | None = None,
    names_subjects: bool = True,
) -> list[Card]:
    """Make cards with their rank, match and reasons. With a view, those that rose in it say so."""
    earlier = view.earlier_order if view else None  # read once: a newer run may clear it meanwhile
    order = result.papers.digests[result.top()]
    # Against the whole collection's best, or a filter would make poor matches look good.
    best_score = float(result.totals[result.unrated].max(initial=0))
    if earlier is not None:  # moving up because a rated paper left the list is not rising
        earlier = earlier[np.isin(earlier, order)]
    cards, explainer = [], explainer or Explainer(result)
    for row, explanation in zip(rows, explainer.explain(rows), strict=True):
        subject = result.subject_at(row) if names_subjects else None
        card = _heading(workspace, result.papers[row])
        card |= _reasons(explainer, row, explanation, names_subjects)
        share = result.totals[row] / best_score if result.matches[row] and best_score > 0 else 0
        card |= {
            "rank": int(result.ranks[row]),
            "match": round(min(1, max(0, float(share))), 2),
            "subject": subject.name if subject else "",
            "subjectKey": subject.key if subject else "",
        }
        if earlier is not None:
            card["rose"] = _places_risen(earlier, result.papers.digests[row], card["rank"])
        cards.append(card)
    if view and earlier is None:
        view.earlier_order = order
    return cards


def unplaced_cards(
    workspace: Workspace, papers: Iterable[Paper], result: Result | None, rows: Sequence[int]
) -> dict[str, Card]:
    """Make cards for a list that is in no order of rank. Those of these rows have reasons."""
    ranked = {card["id"]: card for card in ranked_cards(workspace, result, rows)} if result else {}
    for card in ranked.values():
        del card["rank"], card["match"]
    return {paper.id: ranked.get(paper.id) or plain_card(workspace, paper) for paper in papers}


def _places_risen(earlier: Ints, digest: int, rank: int) -> int:
    places = np.flatnonzero(earlier == digest)
    return max(0, int(places[0]) + 1 - rank) if len(places) else 0


def _highlights(explanation: Explanation) -> tuple[set[str], set[str]]:
    def terms(parts: list[Part]) -> set[str]:
        return {term for part in parts for term in tokens.content_terms(part.name)}

    return terms(explanation.reasons_for(_HIGHLIGHTED)), terms(explanation.reasons_against())


def _badges(workspace: Workspace, paper: Paper) -> list[tuple[str, str]]:
    """List a card's badges, each with its kind: "strong" ones stand out, and an "alarm" more so."""
    poster, own = paper.poster, kinds_of(paper)
    where = " ".join([poster.session, poster.board]).strip() if poster else ""
    published = paper.date or " ".join(
        filter(None, [shorten(paper.venue, 40), str(paper.year or "")])
    )
    strong = [
        *(f"by {name}" for name in steering.marks_on(paper, workspace.marks.follows)),
        *(kind for kind in own if kind in ("oral", "spotlight")),
        "in your library" if paper.id in workspace.marks.imported_likes else "",
    ]
    plain = [
        *(kind for kind in own if kind in ("review", "trial")),
        "" if paper.institutions else card_details.area(paper),  # the line has no room for both
    ]
    lacks = [
        "" if paper.abstract else "no abstract",
        "title from its abstract" if paper.title_derived and paper.abstract else "",
    ]
    kinds = {"alarm": ["retracted" if paper.retracted else ""], "strong": strong, "": plain}
    kinds |= {"when": [where or published], "lack": lacks}
    return [(text, kind) for kind, texts in kinds.items() for text in texts if text]

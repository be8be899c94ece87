"""The list of paper cards: one component, and the data that it is drawn from.

Text is cut into plain, highlighted and math segments, which the page inserts as text nodes.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml import ElementTree
from latex2mathml.converter import convert

from recommender.arrays import Ints
from recommender.explain.explainer import Explainer
from recommender.explain.explanation import NO_MATCH, Explanation, Part
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import Result, Version, Workspace, steering
from recommender.papers import Paper
from recommender.papers.cleaning import split_math, without_math
from recommender.papers.labels import gist, sentences, shorten, without_lead_in
from recommender.papers.retractions import marked_title
from recommender.text import tokens
from recommender.ui.tab import Tab, View
from recommender.ui.widgets import components
from recommender.ui.widgets.sidebar import area_name

Card = dict[str, Any]

_SNIPPET_LENGTH, _NAME_ONLY = 520, 90  # letters
_AUTHORS_SHOWN, _AUTHORS_TO_FOLLOW = 6, 28
_HIGHLIGHTED = 6

Segment = str | dict[str, Any]  # text, {"up": text}, {"down": text} or {"math": tree}

_MATH_TAGS = set(
    "math mrow mi mn mo mtext msub msup msubsup mfrac msqrt mroot mover munder munderover".split()  # noqa: SIM905
)
_located_terms = lru_cache(256)(tokens.located_terms)  # most cards stay from one thumb to the next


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
            card["versions"] = [_version(version) for version in merged]
    in_sight = {card["id"] for card in cards}
    imported = (key for key in marks.imported_likes if key in in_sight)
    data = {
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
        "tools": {paper.id: _tools(workspace, paper) for paper in workspace.anywhere(view.opened)},
        "details": _opened_details(result, view) if result else None,
    }
    components.mount(tab, "list", f"cards-{name}", data | options)


def _reasons_since_a_mute(result: Result, view: View, cards: list[Card]) -> dict[str, Card]:
    """Renew the reasons of each card that the screen may hold still, even one that left the top."""
    view.drawn = drawn = view.drawn | {card["id"] for card in cards if "subjectKey" in card}
    view.mutes.add(tuple(result.request.muted))
    if len(view.mutes) == 1:
        return {}
    rows = result.papers.rows_of(drawn)
    explained = zip(result.papers.at(rows), Explainer(result).explain(rows), strict=True)
    return {paper.id: _reasons(paper, explanation) for paper, explanation in explained}


def _reasons(paper: Paper, explanation: Explanation | None) -> Card:
    """Make the paper's text with the words that counted, and the line that says why."""
    raising, lowering = _highlights(explanation)
    return {
        "title": segments(paper.title, raising),
        "snippet": segments(_snippet(paper.abstract), raising, lowering),
        "abstract": segments(paper.abstract, raising, lowering),
        "why": (why := str(explanation or "")),
        "isMatch": why != NO_MATCH,
    }


def _tools(workspace: Workspace, paper: Paper) -> dict[str, Any]:
    """List a card's tools: the first and the last authors to follow, and any followed name."""
    authors = [*paper.authors[:_AUTHORS_TO_FOLLOW], *paper.authors[-2:]]
    labels = {steering.as_followed(workspace, name) or name: name for name in authors}
    for name in steering.followed_on(paper, workspace.marks.follows):
        labels.setdefault(name, name)
    return {
        "authors": [(label, name) for name, label in labels.items()],
        "bibtex": FORMATS["bibtex"].write([Entry(paper)]),
    }


def _meaning_level(result: Result | None) -> int:
    """Return 0 for keywords only, 1 where the best papers are embedded, and 2 where all are."""
    if not (result and result.embeddings):
        return 0
    return 2 if result.embeddings.is_complete else 1


def _opened_details(result: Result, view: View) -> dict[str, Any]:
    return {result.papers[r].id: _details(result, r) for r in result.papers.rows_of(view.opened)}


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


def plain_card(workspace: Workspace, paper: Paper, explanation: Explanation | None = None) -> Card:
    authors = ", ".join(paper.authors[:_AUTHORS_SHOWN])
    unnamed = len(paper.authors) - _AUTHORS_SHOWN
    return {
        "id": paper.id,
        "name": without_math(paper.title),
        "url": paper.link,
        "pdf": paper.pdf_link,
        "authors": f"{authors} and {unnamed} more" if unnamed > 0 else authors,
        "badges": _badges(workspace, paper),
    } | _reasons(paper, explanation)


def ranked_cards(
    workspace: Workspace,
    result: Result,
    rows: Sequence[int],
    view: View | None = None,
    *,
    is_of_one_paper: bool = False,
) -> list[Card]:
    """Make cards with their rank, match and reasons. With a view, those that rose in it say so."""
    earlier = view.earlier_order if view else None  # read once: a newer run may clear it meanwhile
    order = result.papers.digests[result.top()]
    # Against the whole collection's best, or a filter would make poor matches look good.
    best_score = float(result.totals[result.unrated].max(initial=0))
    if earlier is not None:  # moving up because a rated paper left the list is not rising
        earlier = earlier[np.isin(earlier, order)]
    cards = []
    for row, explanation in zip(
        rows, Explainer(result, is_of_one_paper).explain(rows), strict=True
    ):
        subject = result.subject_at(row)
        card = plain_card(workspace, result.papers[row], explanation)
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


def _places_risen(earlier: Ints, digest: int, rank: int) -> int:
    places = np.flatnonzero(earlier == digest)
    return max(0, int(places[0]) + 1 - rank) if len(places) else 0


def _highlights(explanation: Explanation | None) -> tuple[set[str], set[str]]:
    def terms(parts: list[Part]) -> set[str]:
        return {term for part in parts for term in tokens.content_terms(part.name)}

    if not explanation:
        return set(), set()
    return terms(explanation.reasons_for(_HIGHLIGHTED)), terms(explanation.reasons_against())


@lru_cache(maxsize=256)
def _snippet(abstract: str) -> str:
    """Return the gist. One that only names a method runs on into the next sentence."""
    sentence = gist(abstract)
    if len(without_lead_in(sentence)) < _NAME_ONLY:
        sentence = " ".join(sentences(abstract[abstract.find(sentence) :][:1000])[:2])
    return shorten(without_lead_in(sentence), _SNIPPET_LENGTH)


def _badges(workspace: Workspace, paper: Paper) -> list[tuple[str, str]]:
    """List a card's badges, each with its kind: "strong" ones stand out, and an "alarm" more so."""
    poster = paper.poster
    where = " ".join([poster.session, poster.board]).strip() if poster else ""
    published = paper.date or " ".join(
        filter(None, [shorten(paper.venue, 40), str(paper.year or "")])
    )
    strong = [
        *(f"by {name}" for name in steering.marks_on(paper, workspace.marks.follows)),
        paper.presentation if paper.presentation != "poster" else "",
        "in your library" if paper.id in workspace.marks.imported_likes else "",
    ]
    plain = [
        area_name(paper.topic) if "Everything Else" in paper.topic else paper.topic.split("->")[-1],
        where or published,
        "" if paper.abstract else "no abstract",
        "title from its abstract" if paper.title_derived and paper.abstract else "",
    ]
    kinds = {"alarm": ["retracted" if paper.retracted else ""], "strong": strong, "": plain}
    return [(text, kind) for kind, texts in kinds.items() for text in texts if text]


def _details(result: Result, row: int) -> dict[str, Any]:
    explanation = Explainer(result).explain_fully(row)
    leading = explanation.leading_terms(8) + explanation.leading_terms(4, lowering=True)
    rest = [part for part in explanation.terms if part not in leading]
    others = [Part(f"{len(rest)} other terms", sum(part.value for part in rest))] if rest else []
    named = {
        "meaning": explanation.meaning,
        "fair share for its subject": explanation.balance,
        "matches nothing": explanation.no_match,
    }
    others += [Part(name, value) for name, value in named.items() if value]
    is_scored = bool(explanation.parts)
    return {
        "terms": [(part.name, part.value) for part in leading],
        "others": [(part.name, part.value) for part in others],
        "total": float(result.totals[row]) if is_scored else None,
        "sentence": segments(explanation.sentence),
        "resembles": [linked(paper) for paper in explanation.resembles],
    }


def linked(paper: Paper) -> dict[str, Any]:
    return {
        "title": segments(marked_title(paper) if paper.retracted else paper.title),
        "url": paper.link,
    }


def segments(
    text: str, raising: Collection[str] = (), lowering: Collection[str] = ()
) -> list[Segment]:
    """Cut text into plain, highlighted and math segments, by the `raising` and `lowering` terms."""
    result: list[Segment] = []
    for piece, is_math in split_math(text):
        if is_math:
            tree = _math_tree(piece[1:-1])
            result.append({"math": tree} if tree else piece)
        else:
            result += _highlighted_segments(piece, raising, lowering)
    return result


def _highlighted_segments(
    text: str, raising: Collection[str], lowering: Collection[str]
) -> list[Segment]:
    runs: list[list[Any]] = []  # start, end, kind
    for start, end, term in _located_terms(text) if raising or lowering else ():
        if kind := "up" if term in raising else "down" if term in lowering else "":
            if runs and runs[-1][2] == kind and text[runs[-1][1] : start] in ("", " ", "-"):
                runs[-1][1] = end
            else:
                runs.append([max(start, runs[-1][1]) if runs else start, end, kind])
    result: list[Segment] = []
    position = 0
    for start, end, kind in runs:
        result += [text[position:start], {kind: text[start:end]}]
        position = end
    return [segment for segment in (*result, text[position:]) if segment]


@lru_cache(maxsize=4096)
def _math_tree(formula: str) -> list[Any] | None:
    try:
        return _without_attributes(ElementTree.fromstring(convert(formula)))
    except Exception:  # latex2mathml has many error types with no common base; the source is shown
        return None


def _without_attributes(element: Element) -> list[Any]:
    tag = element.tag.rpartition("}")[2]
    children = [_without_attributes(child) for child in element]
    text = (element.text or "").lstrip("\\")
    return [tag if tag in _MATH_TAGS else "mrow", *(children if children else [text])]

"""The row of chips under the interests: what was read from them and from the likes."""

from typing import Any

from recommender.explain.messages import why_no_papers, why_none
from recommender.library import Facet, Result, Subject
from recommender.papers.labels import shorten
from recommender.ui.tab import Tab
from recommender.ui.widgets import components

Chip = dict[str, Any]

_ROLES = {
    "subject": "",
    "refusal": "not",
    "required": "required",
    "excluded": "excluded",
    "filter": "only",
}
_FADING = "You keep turning it down, so it gets fewer places. Likes bring it back."
_GIVEN_UP = "You have only turned it down, so it gets no places. A like brings it back."
_OFFERED, _LEFT_OUT_LISTED = 3, 100
_PASSAGE_LENGTH = 900  # letters
_NONE_LEFT = "No paper is left that is close to it."


def show(tab: Tab, result: Result) -> None:
    chips = [_of_facet(result, facet) for facet in result.query.facets]
    groups = [_of_group(s) | _steering(result, s) for s in result.subjects if not s.interest]
    groups += [_of_group(group) | {"isRemoved": True} for group in result.removed_groups]
    written = sum(facet.kind == "subject" for facet in result.query.facets)
    chips[written:written] = groups
    data = {"chips": chips, "leftOut": _left_out(result), "only": tab.discover.only}
    components.mount(tab, "chips", "chips", data)


def _left_out(result: Result) -> list[Chip]:
    """List the passages that are no subjects. The likeliest few are offered beside the chips."""
    passages = []
    offered = result.suggestions[:_OFFERED]
    for facet in result.query.left_out[:_LEFT_OUT_LISTED]:
        is_filter = facet.kind == "filter"
        passages.append(
            {
                "key": facet.key,
                "name": facet.typed(facet.name) if is_filter else facet.name,
                "text": shorten(facet.passage if is_filter else facet.typed(facet.written), 200),
                "adds": facet.kind if facet.kind in ("subject", "filter") else "",
                "isOffered": facet in offered,
            }
        )
    return passages


def chosen(tab: Tab, result: Result) -> Subject | None:
    """Find the subject whose papers alone are shown. The choice ends with the subject."""
    subject = result.subject_with(tab.discover.only)
    tab.discover.only = subject.key if subject else ""
    return subject


def hint(subject: Subject) -> str:
    if not subject.is_little_left:
        return ""
    run = subject.config.dry_run
    return f"Little seems left on “{subject.name}”: your last {run} thumbs on it were all down."


def _of_facet(result: Result, facet: Facet) -> Chip:
    is_empty = not facet.is_removed and not result.has_papers(facet)
    chip = {
        "event": "edit",
        "key": facet.key,
        "name": facet.name,
        "role": f"{_ROLES[facet.kind]} {'author' if facet.is_author else ''}".strip(),
        "passages": _passages([facet]),
        "typed": facet.typed(facet.keyphrase or facet.text),
        "written": facet.written,
        "original": facet.typed(facet.written),
        "change": facet.change,
        "origin": facet.origin,
        "isSubject": facet.kind == "subject",
        "isRemoved": facet.is_removed,
        "whyEmpty": why_no_papers(result, facet) if is_empty else "",
    }
    if facet.kind == "filter":  # it has no other wording
        del chip["typed"]
    for subject in result.subjects:
        if subject.interest and subject.interest.facet == facet and not is_empty:
            chip |= _steering(result, subject)
            chip["passages"] = _passages([facet, *subject.interest.others])
            if subject.interest.weight < 1:  # this wording confirms it
                chip["confirmation"] = chip["typed"] if facet.change == "corrected" else facet.key
    return chip


def _passages(facets: list[Facet]) -> list[str]:
    return list(dict.fromkeys(shorten(f.passage or f.written, _PASSAGE_LENGTH) for f in facets))


def _of_group(group: Subject) -> Chip:
    shown = {"name": group.name, "passages": [], "role": "from likes", "isSubject": True}
    return {"event": "group", "key": group.key} | shown


def _steering(result: Result, subject: Subject) -> Chip:
    state, cause = "", ""
    if result.has_run_out(subject):
        state, cause = "none left", why_none(result, result.papers_on(subject)) or _NONE_LEFT
    elif subject.strength < 1 and len(result.subjects) > 1:
        state, cause = "fading", _FADING if subject.strength else _GIVEN_UP
    return {
        "subject": subject.key,
        "likes": subject.likes,
        "progress": subject.progress,
        "state": state,
        "stateHelp": cause,
        "hint": hint(subject),
    }

"""The row of chips under the interests: what was read from them and from the likes."""

from typing import Any

from recommender.library import Facet, Obstacles, Result, why_no_papers, why_none
from recommender.papers.labels import shorten
from recommender.ui import components
from recommender.ui.tab import Tab

Chip = dict[str, Any]

_ROLES = {"subject": "", "refusal": "not", "required": "required", "excluded": "excluded"}
_FADING = "You keep turning it down, so it gets fewer places. Likes bring it back."
_GIVEN_UP = "You have only turned it down, so it gets no places. A like brings it back."
_OFFERED, _LEFT_OUT_LISTED = 3, 100
_PASSAGE_LENGTH = 900  # letters
_NONE_LEFT = "No paper is left that is close to it."


def show(tab: Tab, result: Result, filters: Obstacles) -> None:
    query, names = result.query, result.explainer.subject_names
    chips = [_of_facet(result, facet, filters) for facet in query.facets]
    groups = [
        _of_group(subject.key, names[number]) | _steering(result, number, filters)
        for number, subject in enumerate(result.subjects)
        if not subject.interest
    ]
    for group, name in zip(result.removed_groups, result.removed_names, strict=True):
        groups.append(_of_group(group.key, name) | {"isRemoved": True})
    written = len([facet for facet in query.facets if facet.kind == "subject"])
    chips[written:written] = groups
    data = {"chips": chips, "leftOut": _left_out(result), "only": tab.only}
    components.mount(tab, "chips", "chips", data)


def _left_out(result: Result) -> list[Chip]:
    """List the passages that are no subjects. The likeliest few are offered beside the chips."""
    passages = []
    offered = result.suggestions[:_OFFERED]
    for facet in result.query.left_out[:_LEFT_OUT_LISTED]:
        passage = {
            "key": facet.key,
            "name": facet.name,
            "text": shorten(facet.typed(facet.written), 200),
        }
        passages.append(
            passage | {"isSubject": facet.kind == "subject", "isOffered": facet in offered}
        )
    return passages


def chosen(tab: Tab, result: Result) -> int | None:
    """The number of the subject whose papers alone are shown. The choice ends with the subject."""
    keys = [subject.key for subject in result.subjects]
    tab.only = tab.only if tab.only in keys else ""
    return keys.index(tab.only) if tab.only else None


def hint(result: Result, subject: int) -> str:
    if not result.progress[subject].is_little_left:
        return ""
    name, run = result.explainer.subject_names[subject], result.config.dry_run
    return f"Little seems left on “{name}”: your last {run} thumbs on it were all down."


def _of_facet(result: Result, facet: Facet, filters: Obstacles) -> Chip:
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
    for number, subject in enumerate(result.subjects):
        if subject.interest and subject.interest.facet == facet and not is_empty:
            chip |= _steering(result, number, filters)
            chip["passages"] = _passages([facet, *subject.interest.others])
            if subject.interest.weight < 1:  # this wording confirms it
                chip["confirmation"] = chip["typed"] if facet.change == "corrected" else facet.key
    return chip


def _passages(facets: list[Facet]) -> list[str]:
    return list(dict.fromkeys(shorten(f.passage or f.written, _PASSAGE_LENGTH) for f in facets))


def _of_group(key: str, name: str) -> Chip:
    shown = {"name": name, "passages": [], "role": "from likes", "isSubject": True}
    return {"event": "group", "key": key} | shown


def _steering(result: Result, subject: int, filters: Obstacles) -> Chip:
    progress, state, cause = result.progress[subject], "", ""
    if result.has_run_out(subject):
        state = "none left"
        cause = why_none(result, result.papers_on(subject), filters) or _NONE_LEFT
    elif progress.strength < 1 and len(result.subjects) > 1:
        state, cause = "fading", _FADING if progress.strength else _GIVEN_UP
    return {
        "subject": result.subjects[subject].key,
        "likes": progress.likes,
        "progress": str(progress),
        "state": state,
        "stateHelp": cause,
        "hint": hint(result, subject),
    }

"""Apply what the reader did in Shortlist's own components.

The browser sends every unanswered event again and again, each under an id by which it acts once.
"""

import time
from functools import partial
from typing import Any, assert_never

import streamlit as st
from pydantic import ValidationError

from recommender.errors import ShortlistError, described
from recommender.library import Workspace, marking, picks, steering
from recommender.ui import event_types as types
from recommender.ui.tab import Tab, View

Sent = dict[str, Any]  # an event as JSON, with its `uid` and its `order`

_OPEN_AT_ONCE = 6


def apply_pending(tab: Tab) -> bool:
    """Apply the events in every component's outbox. Returns whether any was new."""
    states = (st.session_state.get(key) or {} for key in list(tab.events.components))
    outboxes = filter(None, (state.get("outbox") for state in states))
    return apply(tab, [sent for outbox in outboxes for sent in outbox["events"]])


def apply(tab: Tab, outbox: list[Sent]) -> bool:
    log = tab.events
    with tab.lock:  # a run that is being replaced may still be at it
        log.sent = [sent["uid"] for sent in outbox]
        fresh = {sent["uid"]: sent for sent in outbox if sent["uid"] not in log.answers}
        for uid, sent in sorted(fresh.items(), key=lambda item: item[1].get("order", 0)):
            log.answers[uid] = _answer(tab, sent)
        log.stamp = time.time()
    return bool(fresh)


def answers(tab: Tab) -> dict[str, Any]:
    """Give, for each event that the browser last sent, None or why it was refused."""
    log = tab.events
    known = {uid: log.answers[uid] for uid in log.sent if uid in log.answers}
    return {"answers": known, "stamp": log.stamp}


def _answer(tab: Tab, sent: Sent) -> dict[str, str] | None:
    try:
        event = _parsed(sent)
        if not isinstance(event, types.Change):
            _change_what_is_shown(tab, event)
            return None
        workspace = _workspace(tab, event)
        if event.type == "swap":
            tab.library.opener.open(workspace.collection.id)  # too slow to do inside the lock
        tab.library.once(sent["uid"], partial(_store, tab, workspace, event))
    except marking.StaleEdit as error:
        return {"fault": str(error), "stored": error.stored}
    except Exception as error:
        return {"fault": described(error)}
    return None


def _parsed(sent: Sent) -> types.Event:
    try:
        return types.EVENT.validate_python(sent)
    except ValidationError:
        cause = f"“{str(sent.get('type'))[:40]}” was not understood"
        raise ShortlistError(f"Nothing was done, because {cause}; reload the page.") from None


def _workspace(tab: Tab, event: types.Change) -> Workspace:
    library = tab.library
    if not (profile := library.profiles.with_id(event.profile)):
        raise ShortlistError("Nothing was stored, because that profile was deleted.")
    collection = library.collections.with_id(event.collection) or library.collections.get()
    return Workspace(library, profile, collection)


def _store(tab: Tab, workspace: Workspace, event: types.ChangeEvent) -> None:
    match event:
        case types.Rate(id=paper, value=thumb):
            value = None if thumb == "imported" else thumb
            marking.rate(workspace, paper, value, event.subject_key)
        case types.Save(id=paper):
            marking.save(workspace, [paper], event.value, {paper: event.subject})
        case types.SaveAll():
            marking.save(workspace, event.papers, event.value, event.subjects)
            if event.value and tab.page == "picks":
                tab.next_page = "reading-list"
        case types.SetStatuses():
            marking.set_statuses(workspace, event.value)
        case types.SetTags():
            for tag, papers in event.changes:
                marking.tag(workspace, papers, [tag], event.value)
        case types.SetNote():
            marking.annotate(workspace, event.id, note=event.value, replacing=event.base)
        case types.SetInterests():
            steering.set_interests(workspace, event.value, replacing=event.base)
        case types.EditSubject(type="edit"):
            steering.edit(workspace, event.id, event.value)
        case types.EditSubject():
            steering.remove_group(workspace, event.id, event.value is not None)
        case types.Switch(type="follow"):
            steering.set_followed(workspace, event.id, event.value)
        case types.Switch(type="mute"):
            steering.mute(workspace, event.id, event.value)
        case types.Switch():
            (picks.swap if event.value else picks.swap_back)(workspace, event.id)
        case types.Separate(value=True):
            workspace.library.merges.separate(event.records, event.others)
        case types.Separate():
            workspace.library.merges.reunite(event.records + event.others)
        case _:
            assert_never(event)


def _change_what_is_shown(tab: Tab, event: types.ViewEvent) -> None:
    match event:
        case types.Look():
            pass
        case types.Return():
            tab.profile, tab.collection = event.profile, event.collection
        case types.Choose(type="only"):
            tab.discover.only = event.value
        case types.Choose():
            tab.topics.pick(event.value)
        case types.SelectPoints():
            tab.topics.select_on_map(event.value)
        case types.ChangeView():
            _change_view(tab.views.setdefault(event.list, View(event.context)), event)
        case _:
            assert_never(event)


def _change_view(view: View, event: types.ChangeView) -> None:
    others = [key for key in view.opened if key != event.id]
    match event.type:
        case "open":
            view.opened = [*others, event.id][-_OPEN_AT_ONCE:]
        case "close":
            view.opened = others
        case "more":
            view.more = max(view.more, event.value)
        case "extend":
            view.extended[event.section] = max(view.extended.get(event.section, 0), event.value)
        case "reordered":
            view.earlier_order, view.drawn, view.mutes = None, set(), set()

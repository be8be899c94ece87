"""Above every page: the progress of fetches and imports, and their receipts."""

from collections.abc import Hashable, Sequence
from functools import partial

import streamlit as st

from recommender.importing.inputs import ABSTRACTS, Destination, Input
from recommender.importing.receipts import Receipt
from recommender.library.jobs import Job, OnStored
from recommender.papers.cleaning import without_math
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls, pdf_readings
from recommender.ui.widgets.text import glances, line, notice, progress_bar, table


def start(
    tab: Tab,
    title: str,
    inputs: Sequence[Input],
    destination: Destination,
    request: Hashable,
    *,
    then_show: bool = True,
    on_stored: OnStored = lambda _: None,
) -> None:
    """Start an import. The reports that this tab has shown make way."""
    while tab.reports.seen:
        tab.library.jobs.dismiss(tab.reports.seen.popitem()[0])
    job = tab.library.jobs.start(title, inputs, destination, request, on_stored)
    if then_show:
        tab.reports.awaited[job] = (tab.page, tab.collection)


def follow(tab: Tab) -> None:
    """Show the papers that this tab asked for, unless the reader has turned to something else."""
    for job in tab.library.jobs.all(tab.profile) if tab.reports.awaited else ():
        asked_from = None if job.is_running else tab.reports.awaited.pop(job.id, None)
        if job.receipts and asked_from == (tab.page, tab.collection):
            tab.turn_to(job.receipts[-1].collection)


def show(tab: Tab) -> None:
    jobs = tab.library.jobs.all(tab.profile)
    with st.container(gap="small"):
        for job in jobs:
            if job.is_running:
                with st.container(border=True, horizontal=True, vertical_alignment="center"):
                    with st.container():
                        _progress(tab, job.id)
                    cancel = partial(tab.library.jobs.cancel, job.id)
                    controls.button("Cancel", cancel, f"cancel {job.id}")
            elif job.id in tab.reports.awaited:  # it ended just now
                tab.drawing.needs_redraw = True
            else:
                _report(tab, job)


@st.fragment(run_every=0.7)
def _progress(tab: Tab, number: int) -> None:
    job = next((job for job in tab.library.jobs.all() if job.id == number), None)
    if not job or not job.is_running:
        st.rerun()
    progress_bar(job.title, job.doing, job.done)


def _report(tab: Tab, job: Job) -> None:
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap="xsmall", key=f"report {job.id}"):
                for receipt in job.receipts:
                    line(receipt.headline, _counts(receipt))
                if job.fault:
                    line(job.title)
                    notice(
                        job.fault.removeprefix(f"{job.title}: "),
                        "warning" if job.headers else "error",
                    )
            added_to = job.receipts[-1].collection if job.receipts else None
            if added_to not in (None, tab.collection):
                controls.button("Show the papers", partial(tab.turn_to, added_to), f"open {job.id}")
            if any(receipt.undo for receipt in job.receipts):
                controls.button("Undo", partial(_undo, tab, job), f"undo {job.id}")
            controls.button(
                "Dismiss", partial(tab.library.jobs.dismiss, job.id), f"dismiss {job.id}"
            )
        # Once the reader has moved on, its first line is enough.
        if tab.page in (tab.reports.seen.setdefault(job.id, tab.page), "library"):
            for position, receipt in enumerate(job.receipts):
                _details(tab, receipt, f"{job.id} {position}")


def _counts(receipt: Receipt) -> str:
    told = ((label, n) for label, n in receipt.counts.items() if n or label in ("read", "new"))
    return " · ".join(f"{count:,} {label}" for label, count in told)


def _undo(tab: Tab, job: Job) -> None:
    tab.library.imports.undo(job.receipts)
    tab.library.jobs.dismiss(job.id)
    tab.next_page = "library"


def _details(tab: Tab, receipt: Receipt, key: str) -> None:
    if receipt.pdfs:
        pdf_readings.show(tab, receipt, key)
    elif receipt.first_papers:
        glances(receipt.first_papers)
    is_good_news = receipt.name == ABSTRACTS and receipt.is_complete
    beside_their_pdfs = tuple(f"{pdf.file}: " for pdf in receipt.pdfs if pdf.doubt)
    for warning in (text for text in receipt.warnings if not text.startswith(beside_their_pdfs)):
        notice(warning, "info" if is_good_news else "warning")
    if receipt.problems:
        table(["Where", "Why it failed"], [(p.place, p.message) for p in receipt.problems])
    if receipt.merges:
        merges = st.expander("What merged with what", key=f"merges {key}", on_change="rerun")
        if merges.open:
            with merges:
                rows = [
                    (
                        without_math(m.title),
                        without_math(m.other_title),
                        m.other_import or "your papers",
                    )
                    for m in receipt.merges
                ]
                table(["This paper", "Merged with", "From"], rows)
                line(quiet="To take a merge back, find the paper and press Details on its card.")

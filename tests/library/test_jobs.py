"""Fetches and imports in the background."""

import io
import json
import threading
import time

import pytest

from recommender import ReadResult, ShortlistError
from recommender.formats.reader import Batch
from recommender.importing.inputs import Destination, File, Refresh, Source
from recommender.library import Library
from tests.helpers import made_up_papers, workspace_of
from tests.mock_site import Reply
from tests.pages import Page

PAPERS = made_up_papers({"birds": 3})


class SlowFile:
    """Stays at work until it is released."""

    def __init__(self, fault=""):
        self.started, self.released, self.fault = threading.Event(), threading.Event(), fault

    def open(self):
        self.thread = threading.current_thread()
        self.started.set()
        self.released.wait()
        if self.fault:
            raise ShortlistError(self.fault)
        return io.BytesIO(json.dumps([paper.to_dict() for paper in PAPERS]).encode())

    def finish(self):
        self.released.set()
        self.thread.join()


def start(library, fetch):
    job = library.jobs.start("Birds", [File("birds.json", fetch.open)], Destination(), "birds")
    fetch.started.wait()
    return job


def test_a_receipt_waits_to_be_seen_even_over_a_restart(library):
    job = start(library, fetch := SlowFile())
    assert library.jobs.start("Birds", [], Destination(), "birds") == job
    assert [job.is_running for job in library.jobs.all()] == [True]
    fetch.finish()
    restarted = Library()
    assert [receipt.new for receipt in restarted.jobs.all()[0].receipts] == [3]
    restarted.jobs.dismiss(job)
    assert library.jobs.all() == [] and len(workspace_of(library).papers) == 3


def test_a_receipt_goes_with_its_import(library):
    start(library, fetch := SlowFile())
    fetch.finish()
    library.collections.delete(library.collections.get().id)
    assert library.jobs.all() == []


@pytest.mark.parametrize("end", ["cancel", "fault"])
def test_a_job_that_ends_early_says_so_and_adds_nothing(library, end):
    job = start(library, fetch := SlowFile("The site is down." if end == "fault" else ""))
    if end == "cancel":
        library.jobs.cancel(job)
        assert not library.jobs.all()[0].is_running
    fetch.finish()
    assert Library().jobs.all()[0].fault.startswith("Cancelled" if end == "cancel" else "The site")
    assert len(library.collections.all()) == 1


def test_a_late_cancel_does_not_hide_the_receipt(library):
    job = start(library, fetch := SlowFile())
    fetch.finish()
    library.jobs.cancel(job)
    assert library.jobs.all()[0].receipts


def test_a_job_that_a_restart_cut_short_says_so(library):
    start(library, fetch := SlowFile())
    assert "stopped before this was done" in Library().jobs.all()[0].fault
    fetch.finish()


def run(library, given, **destination):
    library.jobs.start("Papers", [given], Destination(**destination), object())
    while any(job.is_running for job in library.jobs.all()):
        time.sleep(0.01)


def test_a_receipt_cannot_undo_what_came_after_it(library, site, shortlist):
    site.routes["/list.txt"] = [Reply("Boats at Night"), Reply("Boats at Night\nOwls at Dawn")]
    run(library, Source(f"{site.url}/list.txt"))
    (receipt,) = library.jobs.all()[0].receipts
    shortlist("refresh")
    assert receipt.undo and not library.jobs.all()[0].receipts[0].undo
    with pytest.raises(ShortlistError, match="brought up to date since"):
        library.imports.undo([receipt])
    assert len(workspace_of(library).papers) == 2


def test_a_receipt_for_liked_papers_shows_only_under_their_profile(library):
    first = library.profiles.get().id
    run(
        library,
        Batch("mine.bib", "", ReadResult(PAPERS)),
        profile=first,
        as_liked=True,
    )
    library.profiles.create("Other")
    page = Page("picks").draw()
    assert "mine.bib" not in page.text
    page.tab.profile = first
    assert "mine.bib" in page.draw().text


def test_a_refresh_does_not_bring_back_a_deleted_collection(library, site, shortlist):
    site.routes["/list.txt"] = Reply("Boats at Night")
    shortlist("add", f"{site.url}/list.txt")
    (source,) = library.imports.sources_of(library.collections.get().id)
    library.collections.delete(source.collection)
    with pytest.raises(ShortlistError, match="removed meanwhile"):
        library.add([Refresh(source)])
    assert len(library.collections.all()) == 1

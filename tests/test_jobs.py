"""Fetches and imports in the background."""

import threading
import time

import pytest

from recommender import ReadResult, ShortlistError
from recommender.background import silently
from recommender.library import Library, adding, fetching
from tests.helpers import made_up_papers, workspace_of
from tests.mock_site import Reply
from tests.pages import Page

PAPERS = made_up_papers({"birds": 3})


class Fetch:
    """Stays at work until it is released."""

    def __init__(self, fault=""):
        self.started, self.released, self.fault = threading.Event(), threading.Event(), fault

    def __call__(self, progress):
        self.thread = threading.current_thread()
        progress("Downloading", 0.5)
        self.started.set()
        self.released.wait()
        if self.fault:
            raise ShortlistError(self.fault)
        return [adding.Delivery(adding.from_file("birds.csv", ReadResult(PAPERS)))]

    def finish(self):
        self.released.set()
        self.thread.join()


def start(library, fetch):
    library.collections()
    job = library.jobs.start("Birds", fetch, "birds")
    fetch.started.wait()
    return job


def test_a_receipt_waits_to_be_seen_even_over_a_restart(library):
    job = start(library, fetch := Fetch())
    assert library.jobs.start("Birds", Fetch(), "birds") == job
    assert [(j.is_running, j.doing, j.done) for j in library.jobs.all()] == [
        (True, "Downloading", 0.5)
    ]
    fetch.finish()
    restarted = Library()
    assert [receipt.new for receipt in restarted.jobs.all()[0].receipts] == [3]
    restarted.jobs.dismiss(job)
    assert library.jobs.all() == [] and len(workspace_of(library).papers) == 3


def test_a_receipt_goes_with_its_import(library):
    start(library, fetch := Fetch())
    fetch.finish()
    library.delete_collection(library.collection().id)
    assert library.jobs.all() == []


@pytest.mark.parametrize("end", ["cancel", "fault"])
def test_a_job_that_ends_early_says_so_and_adds_nothing(library, end):
    job = start(library, fetch := Fetch("The site is down." if end == "fault" else ""))
    if end == "cancel":
        library.jobs.cancel(job)
        assert not library.jobs.all()[0].is_running
    fetch.finish()
    assert Library().jobs.all()[0].fault.startswith("Cancelled" if end == "cancel" else "The site")
    assert len(library.collections()) == 1


def test_a_late_cancel_does_not_hide_the_receipt(library):
    job = start(library, fetch := Fetch())
    fetch.finish()
    library.jobs.cancel(job)
    assert library.jobs.all()[0].receipts


def test_a_job_that_a_restart_cut_short_says_so(library):
    start(library, fetch := Fetch())
    assert "stopped before this was done" in Library().jobs.all()[0].fault
    fetch.finish()


def run(library, delivery):
    library.collections()
    library.jobs.start("Papers", lambda _: [delivery], object())
    while any(job.is_running for job in library.jobs.all()):
        time.sleep(0.01)


def test_a_receipt_cannot_undo_what_came_after_it(library, site, shortlist):
    site.routes["/list.txt"] = [Reply("Boats at Night"), Reply("Boats at Night\nOwls at Dawn")]
    run(library, adding.Delivery(fetching.fetch(f"{site.url}/list.txt", silently)))
    (receipt,) = library.jobs.all()[0].receipts
    shortlist("refresh")
    assert receipt.undo and not library.jobs.all()[0].receipts[0].undo
    with pytest.raises(ShortlistError, match="brought up to date since"):
        library.undo([receipt])
    assert len(workspace_of(library).papers) == 2


def test_a_receipt_for_liked_papers_shows_only_under_their_profile(library, same_main_module):
    first = library.profile().id
    run(library, adding.Delivery(adding.from_file("mine.bib", ReadResult(PAPERS)), liked_by=first))
    library.create_profile("Other")
    page = Page("picks").draw()
    assert "mine.bib" not in page.text
    page.tab.profile = first
    assert "mine.bib" in page.draw().text


def test_a_refresh_does_not_bring_back_a_deleted_collection(library, site, shortlist):
    site.routes["/list.txt"] = Reply("Boats at Night")
    shortlist("add", f"{site.url}/list.txt")
    (source,) = workspace_of(library).sources()
    library.delete_collection(source.collection)
    with pytest.raises(ShortlistError, match="removed meanwhile"):
        library.refresher.refresh(source, lambda *_: None)
    assert len(library.collections()) == 1

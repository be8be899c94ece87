import re
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from recommender import Paper
from recommender.library import Waiting, editions, inbox, marking, steering
from recommender.papers.duplicates.later_versions import are_versions
from recommender.sources import feeds
from tests import mock_services as mock
from tests.helpers import MONDAY, add, made_up_papers, read, workspace_of
from tests.mock_site import Reply

WEEKS = [made_up_papers({"birds": 3, "boats": 2, "bread": 15}, seed) for seed in range(3)]
PREPRINT = Paper(
    "preprint",
    "Birds Navigate by the Stars",
    "We track migrating birds inside a planetarium, and find that rotating the projected night sky"
    " turns their heading. Young warblers learn the centre of rotation before their first autumn.",
    ("Mara Quell", "Ivo Brandt"),
    arxiv_id="2601.00001",
    year=2026,
)
PUBLISHED = Paper(
    "article",
    "A Learned Celestial Compass in Birds",
    "Migrating birds keep their heading through the night. In planetarium trials with 90 young"
    " warblers, a projected sky with a false centre of rotation shifted departures accordingly,"
    " which establishes that this sense is acquired and not inherited.",
    ("M. Quell", "B. Oro", "I. Brandt"),
    doi="10.1234/compass",
    venue="Journal of Birds",
    year=2027,
)


def gathered(library):
    return inbox.gather(workspace_of(library), Waiting())


def listed(library, **limits):
    sections = gathered(library).best(**limits)
    return {s.heading: {paper.title for paper, _ in s.papers} for s in sections}


def done(library):
    new = gathered(library)
    editions.close(
        workspace_of(library), "inbox", new.interests, new.until, inbox.headings(new.best())
    )


def on(subject, papers):
    return {paper.title for paper in papers if paper.id.startswith(subject)}


@pytest.fixture
def reader(library):
    steering.set_interests(workspace_of(library), "birds\nboats")


def test_it_has_the_best_of_all_sources_by_subject_until_done(library, reader):
    add(library, WEEKS[0], "one feed")
    add(library, [*WEEKS[1], WEEKS[0][0]], "another")
    new, both = gathered(library), WEEKS[0] + WEEKS[1]
    assert new.headline(new.best()) == "40 papers arrived, and 10 are worth a look."
    assert listed(library) == {"birds": on("birds", both), "boats": on("boats", both)}
    assert list(map(len, listed(library, in_all=3).values())) == [2, 1]
    assert new.headline(new.best(2)).endswith("worth a look. These are the best 4.")

    first_week = listed(library)
    done(library)
    steering.set_interests(workspace_of(library), "birds\nboats\nbread")
    assert (gathered(library).arrived, listed(library)) == ({}, {})
    steering.set_interests(workspace_of(library), "birds\nboats")
    add(library, WEEKS[2], "later", into="another")
    assert listed(library) == {"birds": on("birds", WEEKS[2]), "boats": on("boats", WEEKS[2])}

    done(library)
    workspace = workspace_of(library)
    latest, earlier = editions.past(workspace)
    titles = {paper.title for paper in workspace.anywhere(earlier.headings)}
    assert titles == first_week["birds"] | first_week["boats"] and len(latest.headings) == 5


def test_papers_that_arrive_while_it_is_read_outlast_done(library, reader):
    add(library, WEEKS[0], into="feed")
    seen = gathered(library)
    add(library, WEEKS[1], "later", into="feed")
    editions.close(workspace_of(library), "inbox", seen.interests, seen.until, {})
    assert gathered(library).total == 20


def test_a_quiet_week_is_quiet(library):
    steering.set_interests(workspace_of(library), "songbird migration")
    add(library, WEEKS[0], into="feed")
    done(library)
    near_miss = Paper("a", "Database Migration without Downtime", "We move tables between servers.")
    add(library, [near_miss, *WEEKS[1][3:]], "later", into="feed")
    new = gathered(library)
    assert new.headline(new.best()) == "18 papers arrived, and none is worth a look."


def test_another_field_has_nothing_for_a_reader_of_likes(library, sample, with_model):
    add(library, sample[:4], as_liked=True)
    add(library, [PREPRINT, *WEEKS[0]], "feed")
    assert listed(library) == {}


def test_nothing_comes_twice(library, reader):
    add(library, WEEKS[0], "feed")
    workspace, (rated, saved, shown) = workspace_of(library), WEEKS[0][:3]
    marking.rate(workspace, rated.id, -1)
    marking.save(workspace, [saved.id])
    editions.keep(workspace, saved.id, "birds")
    assert listed(library)["birds"] == {shown.title}
    done(library)
    assert len(editions.past(workspace)[0].headings) == 4  # with the one saved from the inbox

    library.collections.delete(workspace.collection.id)
    add(library, [*WEEKS[0], WEEKS[1][0]], "a conference")
    assert listed(library) == {"birds": {WEEKS[1][0].title}}


@pytest.mark.parametrize("seen_by", ["shown", "rated", "saved"])
def test_nor_does_the_published_version_of_a_preprint(library, reader, seen_by):
    linked = replace(WEEKS[0][0], doi="10.1101/1", links=("https://doi.org/10.1234/linked",))
    add(library, [PREPRINT, linked, *WEEKS[0][5:]], "preprints")
    for name in (PREPRINT.id, linked.id):
        if seen_by == "rated":
            marking.rate(workspace_of(library), name, 1)
        elif seen_by == "saved":
            marking.save(workspace_of(library), [name])
    done(library)
    sequel = replace(PUBLISHED, id="sequel", title="Birds in Cities", doi="10.1234/cities")
    sequel = replace(sequel, abstract="Street lamps draw migrating birds off their routes.")
    journal = [PUBLISHED, replace(WEEKS[1][0], doi="10.1234/linked"), sequel]
    assert add(library, journal, "journal").new == 3  # too unlike to be merged
    steering.follow(workspace_of(library), "Mara Quell")
    assert listed(library) == {inbox.FOLLOWED: {sequel.title}}


def test_a_followed_author_comes_whatever_the_subject(library, shortlist, reader):
    bread = [
        replace(paper, authors=("Ivo Brandt", author))
        for paper, author in zip(
            WEEKS[0][5:], ["Mära Quell", "M. Quell", "Nina Quell", "Mara Quellmann"], strict=False
        )
    ]
    add(library, [*bread, *WEEKS[0][:3]], "feed")
    _, output, errors = shortlist("follow", "Quell,", "Mara")
    assert output == "Following Quell, Mara.\n" and "has 1 paper under" in errors
    shortlist("follow", "mara quell")
    assert shortlist("follow")[1] == "Quell, Mara\n"

    digest = shortlist("digest", "--top", 1, "--interest", "birds -bread")[1]
    reasons = re.findall(r"## (.*)\n\n- Authors: .*\n- Why: (By .*)", digest)
    assert reasons == [
        (bread[0].title, "By Quell, Mara"),
        (bread[1].title, "By Quell, Mara (as M. Quell)"),
    ]
    assert len(read(digest).papers) == 3
    assert "you follow Quell, Mara" in shortlist("unfollow", "Nina Quell")[2]
    assert shortlist("unfollow", "Mara Quell")[0] == 0 and not shortlist("follow")[1]
    for name, says in [
        (" ? ", "no author's name"),
        ("orcid:0000-0002-1825-0097", "as a source"),
        ("Mara Quell, Ivo Brandt", "several names"),
    ]:
        assert says in shortlist("follow", name)[2] and not shortlist("follow")[1]


def test_following_alone_is_enough_for_a_digest(library, shortlist):
    add(library, [PREPRINT, *WEEKS[0]])
    shortlist("follow", "Ivo Brandt")
    status, page, errors = shortlist("digest", "--format", "html")
    assert (status, errors, page.count("<article>")) == (0, "", 1) and "By Ivo Brandt" in page


def test_the_digest_is_the_inbox(library, shortlist, reader):
    add(library, made_up_papers({"birds": 14, "boats": 3, "bread": 30}))
    sections = gathered(library).best()
    digest = shortlist("digest")[1]
    expected = [
        line
        for section in sections
        for line in (f"# {section.heading}", *(f"## {paper.title}" for paper, _ in section.papers))
    ]
    assert re.findall("^#.*", digest, re.M)[1:] == expected and len(expected) == 2 + 10 + 3
    (edition,) = editions.past(workspace_of(library))
    assert edition.headings == inbox.headings(sections) and not gathered(library).arrived
    steering.set_interests(workspace_of(library), "birds\nboats.")
    assert not gathered(library).arrived


def test_a_quiet_digest_clears_its_week_too(library, shortlist, reader):
    add(library, WEEKS[0][5:], into="feed")
    assert "15 papers arrived, and none is" in shortlist("digest")[1]
    add(library, WEEKS[1][:2], "later", into="feed")
    assert "2 papers arrived, and 2 are" in shortlist("digest")[1]


def test_a_digest_names_a_source_that_failed(site, pauses, shortlist, reader):
    site.routes["/oai"] = mock.oai([])
    shortlist("add", "arxiv:cs.LG")
    site.routes["/oai"] = Reply("Down", 503)
    shortlist("refresh")
    digest = shortlist("digest")[1]
    assert re.search("arXiv cs.LG: .*HTTP 503", digest) and "weekend" not in digest
    site.routes["/oai"] = mock.oai([])
    shortlist("refresh")
    assert "503" not in (digest := shortlist("digest")[1]) and "weekend" in digest


def test_stock_wording_and_a_common_name_make_no_later_version():
    design = "In this retrospective cohort of adult patients, adjusted logistic regression showed"
    first = Paper("a", "Lactate in Sepsis", f"{design} higher mortality.", ("Y. Wang", "N. Oro"))
    other = Paper("b", "Albumin after Surgery", f"{design} kidney injury.", ("Yifan Wang", "Bo Yu"))
    assert not are_versions(replace(first, venue="medRxiv"), replace(other, venue="A Journal"))


def refresh_what_is_stale(library):
    library.refresher.start_stale(library.imports.all())
    while library.refresher.doing:
        time.sleep(0.01)


def test_stale_sources_are_refreshed_in_the_background(
    site, pauses, shortlist, library, reader, monkeypatch
):
    def announced(week):
        day = MONDAY + timedelta(weeks=week)
        return [mock.Announced(f"2607.{week}{n:04}", p, day) for n, p in enumerate(WEEKS[week])]

    site.routes |= {"/oai": mock.oai(announced(0), 50), "/details/": mock.biorxiv([])}
    site.routes["/mine.csv"] = Reply("title\nA Paper of My Own")
    shortlist("add", "biorxiv", "arxiv:cs.LG")
    shortlist("add", "--like", f"{site.url}/mine.csv")
    done(library)
    site.requests.clear()
    refresh_what_is_stale(library)
    assert site.requests == []

    with library.database.writing() as db:
        db.execute("UPDATE imports SET updated_at = updated_at - 8 * 86400")
    monkeypatch.setattr(feeds, "today", lambda: MONDAY + timedelta(weeks=1))
    assert "arXiv cs.LG was last refreshed on" in inbox.troubles(library, gathered(library))[1]
    site.routes |= {"/oai": mock.oai(announced(1), 50), "/details/": Reply("Down", 503)}
    refresh_what_is_stale(library)
    (trouble,) = inbox.troubles(library, gathered(library))
    assert re.match("bioRxiv: .*HTTP 503", trouble) and library.jobs.all() == []
    assert listed(library)["birds"] == on("birds", WEEKS[1])

    asked = len(site.requests)
    refresh_what_is_stale(library)  # the one that failed gets a rest
    assert len(site.requests) == asked and "mine.csv" not in str(site.requests)
    assert "bird" not in str([query for _, query, _ in site.requests])

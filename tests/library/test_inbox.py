import re
import time
from dataclasses import replace
from datetime import timedelta
from itertools import chain
from statistics import fmean

import pytest

from recommender import Paper, ShortlistError
from recommender.evaluation import load_set
from recommender.library import INBOX, editions, inbox, marking, steering
from recommender.papers.duplicates.later_versions import are_versions
from recommender.sources import feeds
from tests import mock_services as mock
from tests.helpers import MONDAY, add, made_up_papers, workspace_of
from tests.mock_site import Reply
from tests.weeks import (
    PREPRINT,
    PUBLISHED,
    WEEKS,
    done,
    gathered,
    listed,
    on,
    past_weeks,
    reachable,
    titles,
)


def test_it_has_the_best_of_all_sources_by_subject_until_done(library, reader):
    add(library, WEEKS[0], "one feed")
    add(library, [*WEEKS[1], WEEKS[0][0]], "another")
    new, both = gathered(library), WEEKS[0] + WEEKS[1]
    assert new.headline == "40 papers arrived, and 10 are worth a look."
    assert listed(library) == {"birds": on("birds", both), "boats": on("boats", both)}
    assert list(map(len, listed(library, new.limited_to(3)).values())) == [2, 1]
    assert new.limited_to(4).headline.endswith("worth a look. These are the best 4.")

    first_week = listed(library)
    done(library)
    steering.set_interests(workspace_of(library), "birds\nboats\nbread")
    assert (gathered(library).arrived, listed(library)) == ({}, {})
    steering.set_interests(workspace_of(library), "birds\nboats")
    add(library, WEEKS[2], "later", into="another")
    assert listed(library) == {"birds": on("birds", WEEKS[2]), "boats": on("boats", WEEKS[2])}

    done(library)
    latest, earlier = past_weeks(library)
    assert listed(library, earlier) == first_week and len(latest.headings) == 5
    assert reachable(library, earlier) == titles(both)
    assert reachable(library, latest) == titles(WEEKS[2])


def test_every_arrival_is_reachable_once_and_the_nearest_come_first(library, reader):
    odd = [
        Paper("r", "RETRACTED: Birds Cannot Fly", "Birds stay down.", retracted=True),
        Paper("a", "Editorial", authors=("Ivo Brandt",), year=2025, doi="10.1234/a"),
        Paper("b", "Editorial", authors=("Bea Oro",), year=2026, doi="10.1234/b"),
        Paper("near", "Crumbs", f"{WEEKS[1][6].abstract} " * 9 + "Some birds ate them."),
    ]
    add(library, [*WEEKS[0], *odd])
    steering.set_interests(workspace_of(library), "birds\nboats\n-keel")
    marking.save(workspace_of(library), ["birds-0"])
    new = gathered(library)
    assert reachable(library, new) == titles(workspace_of(library).papers) and new.total == 24
    birds = next(section for section in new.sections if section.heading == "birds")
    assert workspace_of(library).anywhere(birds.papers[birds.listed :])[0].title == "Crumbs"
    done(library)
    (week,) = past_weeks(library)
    assert reachable(library, week) == titles(workspace_of(library).papers)


def test_clearing_can_be_undone(library, shortlist, reader):
    add(library, WEEKS[0], into="feed")
    first = shortlist("digest", "--preview")[1]
    assert shortlist("digest")[1] == first and not gathered(library).arrived
    assert shortlist("digest", "--undo")[0] == 0 and shortlist("digest")[1] == first
    (stale,) = editions.past(workspace_of(library))
    add(library, WEEKS[1], "later", into="feed")
    done(library)
    with pytest.raises(ShortlistError, match="no longer the latest"):
        editions.reopen(workspace_of(library), expected=stale)
    assert [shortlist("digest", "--undo")[0] for _ in range(3)] == [0, 0, 1]
    assert gathered(library).total == 40


def test_earlier_interests_reopen_no_week(library, reader):
    for week, text in zip(WEEKS, ["birds", "boats", "bread"], strict=True):
        steering.set_interests(workspace_of(library), text)
        add(library, week, text, into="feed")
        done(library)
    steering.set_interests(workspace_of(library), "birds")
    assert not gathered(library).arrived


def test_a_clock_that_was_ahead_hides_nothing(library, reader, monkeypatch):
    ahead = time.time() + 400 * 86400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: ahead)
        add(library, WEEKS[0], into="feed")
        done(library)
    library.collections.delete(add(library, WEEKS[2], "gone").collection)
    add(library, WEEKS[1], "later", into="feed")
    assert listed(library)["birds"] == on("birds", WEEKS[1])
    done(library)
    assert [reachable(library, week) for week in past_weeks(library)] == [
        titles(WEEKS[1]),
        titles(WEEKS[0]),
    ]
    add(library, WEEKS[2][:1], as_liked=True)
    marking.rate(workspace_of(library), workspace_of(library).marks.rated(1)[0], 0)
    assert not workspace_of(library).marks.rated(1)


def test_a_second_feed_announces_nothing_that_was_cleared(library, reader):
    add(library, WEEKS[0], "one feed")
    done(library)
    library.collections.rename(library.collections.get().id, "renamed")
    add(library, WEEKS[0], "another")
    assert not gathered(library).arrived
    add(library, WEEKS[1][:1], "later", into="another")
    assert gathered(library).arrived == {"another": 1}


def test_more_is_listed_after_a_longer_time_away(library, reader, monkeypatch):
    add(library, WEEKS[1], into="feed")
    done(library)
    add(library, made_up_papers({"birds": 100, "bread": 40}, 7), "later", into="feed")
    now, counts = time.time(), []
    for weeks in (1, 2, 4):
        monkeypatch.setattr(time, "time", lambda weeks=weeks: now + weeks * 7 * 86400)
        counts.append(len(listed(library)["birds"]))
    assert counts == [40, 80, 100]


@pytest.mark.parametrize("has_model", [False, True])
def test_a_subject_in_the_title_is_listed_even_after_a_thumb_down(library, request, has_model):
    if has_model:
        request.getfixturevalue("with_model")
    asides = ["Retail Demand", "Sparse Attention", "Tides", "Power Grids", "Fever Wards"]
    series = [
        Paper(f"series-{n}", f"Time Series Forecasting for {aside}", WEEKS[1][n + 5].abstract)
        for n, aside in enumerate(asides)
    ]
    federated = Paper("f", "Federated Bandits", f"{WEEKS[2][6].abstract} We study learning.")
    usual = [replace(paper, abstract=f"{paper.abstract} Learning helps.") for paper in WEEKS[0]]
    add(library, [*series, federated, *usual])
    steering.set_interests(workspace_of(library), "time series forecasting\nfederated learning")
    marking.rate(workspace_of(library), "series-0", -1, "time series forecasting")
    assert listed(library) == {
        "time series forecasting": set(titles(series[1:])),
        "federated learning": {federated.title},
    }


def test_saved_papers_are_not_called_worthless(library, reader):
    add(library, WEEKS[0])
    marking.save(workspace_of(library), [paper.id for paper in WEEKS[0][:4]])
    assert gathered(library).headline.endswith("seen 4 of them, and 1 more is worth a look.")
    marking.save(workspace_of(library), [WEEKS[0][4].id])
    assert gathered(library).headline == "20 papers arrived. You have seen 5 of them."


def test_papers_that_arrive_while_it_is_read_outlast_done(library, reader):
    add(library, WEEKS[0], into="feed")
    seen = gathered(library)
    add(library, WEEKS[1], "later", into="feed")
    editions.close(workspace_of(library), INBOX, seen.spans, {})
    assert gathered(library).total == 20


def test_a_quiet_week_is_quiet(library):
    steering.set_interests(workspace_of(library), "songbird migration")
    add(library, WEEKS[0], into="feed")
    done(library)
    near_miss = Paper("a", "Database Migration without Downtime", "We move tables between servers.")
    add(library, [near_miss, *WEEKS[1][3:]], "later", into="feed")
    new = gathered(library)
    assert new.headline == "18 papers arrived, and none is worth a look."


def test_another_field_has_nothing_for_a_reader_of_likes(library, sample, with_model):
    add(library, sample[:4], as_liked=True)
    add(library, [PREPRINT, *WEEKS[0]], "feed")
    assert listed(library) == {}


def test_nothing_comes_twice(library, reader):
    add(library, WEEKS[0], "feed")
    workspace, (rated, saved, shown) = workspace_of(library), WEEKS[0][:3]
    marking.rate(workspace, rated.id, -1)
    marking.save(workspace, [saved.id])
    assert listed(library)["birds"] == {shown.title}
    done(library)
    (marked,) = (s for s in past_weeks(library)[0].sections if s.heading == inbox.SEEN)
    assert set(titles(workspace.anywhere(marked.papers))) == {rated.title, saved.title}

    library.collections.delete(workspace.collection.id)
    add(library, [*WEEKS[0], WEEKS[1][0]], "a conference")
    assert listed(library) == {"birds": {WEEKS[1][0].title}}


@pytest.mark.parametrize("seen_by", ["shown", "rated", "saved"])
def test_a_possible_later_version_is_marked_and_a_certain_one_is_not_listed(
    library, shortlist, reader, seen_by
):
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
    assert listed(library) == {inbox.FOLLOWED: {PUBLISHED.title, sequel.title}}
    assert reachable(library, gathered(library)) == titles(journal)
    assert re.findall("- Why: (.*)", shortlist("digest")[1]) == [
        f"By Mara Quell (as M. Quell); may be a version of “{PREPRINT.title}”",
        "By Mara Quell (as M. Quell)",
    ]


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
    assert "arXiv cs.LG: papers since 2026-07-06" in inbox.troubles(library, gathered(library))[1]
    site.routes |= {"/oai": mock.oai(announced(1), 50), "/details/": Reply("Down", 503)}
    refresh_what_is_stale(library)
    (trouble,) = inbox.troubles(library, gathered(library))
    assert re.match("bioRxiv: .*HTTP 503", trouble) and library.jobs.all() == []
    assert listed(library)["birds"] == on("birds", WEEKS[1])

    asked = len(site.requests)
    refresh_what_is_stale(library)  # the one that failed gets a rest
    assert len(site.requests) == asked and "mine.csv" not in str(site.requests)
    assert "bird" not in str([query for _, query, _ in site.requests])


@pytest.mark.slow
def test_it_finds_most_of_a_real_week_and_nothing_on_an_absent_subject(library, shared, with_model):
    labelled = load_set(shared / "eval" / "interest-profiles")
    add(library, labelled.papers)
    recalls, precisions = [], []
    for case in labelled.cases:
        grades = {labelled.papers[row].title: grade for row, grade in case.grades.items()}
        if (wanted := list(grades.values()).count(2)) <= 35:
            week = inbox.gather(workspace_of(library), interest=case.interest)
            found = [grades.get(title, 0) for title in chain(*listed(library, week).values())]
            recalls.append(found.count(2) / wanted)
            precisions.append(fmean(map(bool, found)))
    assert fmean(recalls) >= 0.65 and fmean(precisions) >= 0.6
    week = inbox.gather(workspace_of(library), interest="robot grasping\ncoral reef bleaching")
    assert list(listed(library, week)) == ["robot grasping"]

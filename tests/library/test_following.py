import re
from dataclasses import replace

import pytest

from recommender.library import inbox, steering
from tests.helpers import FIELD, add, made_up_papers, read, workspace_of
from tests.weeks import (
    PREPRINT,
    WEEKS,
    done,
    listed,
    past_weeks,
)


def test_every_paper_by_a_followed_author_is_listed_and_none_hides_another(library, reader):
    many = [replace(p, authors=("Ivo Brandt",)) for p in made_up_papers({"bread": 45}, 5)]
    rare = replace(WEEKS[1][9], authors=("Mara Quell",))
    add(library, [*many, rare, *WEEKS[0][:3]])
    steering.follow(workspace_of(library), "Ivo Brandt", "Mara Quell")
    found = listed(library)
    assert list(found) == [inbox.FOLLOWED, "birds", inbox.MORE_FOLLOWED]
    assert rare.title in found[inbox.FOLLOWED]
    done(library)
    assert len(past_weeks(library)[0].headings) == 49


@pytest.mark.parametrize(
    "typed",
    [
        ["Mara Quell, Ivo Brandt"],
        ["Mara Quell and Ivo Brandt"],
        ["Mara Quell & Ivo Brandt"],
        ["Quell, Mara; Brandt, Ivo"],
        ["Mara Quell", "Ivo Brandt"],
        ["Mara", "Quell", "Ivo", "Brandt"],
    ],
)
def test_two_names_typed_together_are_two_authors(library, shortlist, typed):
    add(library, [PREPRINT])
    assert shortlist("follow", *typed)[1].count("Following") == 2
    assert len(steering.followed_on(PREPRINT, workspace_of(library).marks.follows)) == 2
    assert shortlist("unfollow", *typed)[0] == 0 and not shortlist("follow")[1]


def test_a_long_name_is_followed_without_its_initial(shortlist):
    shortlist("add", FIELD / "query-long-name.csv")
    assert "has 1 paper" in shortlist("follow", "Stephen", "de", "Waal", "Roos")[2]
    assert f"# {inbox.FOLLOWED}\n\n## Mixing in layered wakes" in shortlist("digest")[1]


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
    ]:
        assert says in shortlist("follow", name)[2] and not shortlist("follow")[1]


def test_following_alone_is_enough_for_a_digest(library, shortlist):
    add(library, [PREPRINT, *WEEKS[0]])
    shortlist("follow", "Ivo Brandt")
    status, page, errors = shortlist("digest", "--format", "html")
    assert (status, errors, page.count("<article>")) == (0, "", 1) and "By Ivo Brandt" in page

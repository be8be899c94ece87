"""A subject's groups on the Topics page: their sizes, typical papers, and what is seen."""

from collections.abc import Sequence

from recommender.arrays import Ints
from recommender.library import Subject, Workspace
from recommender.papers.labels import counted
from recommender.topics.subtopics import TYPICAL, Subtopic
from recommender.ui.tab import Tab
from recommender.ui.widgets import chips, components
from recommender.ui.widgets.charts import PALETTE
from recommender.ui.widgets.segments import segments

ALL = "All of the subject"


def show(
    tab: Tab, workspace: Workspace, subject: Subject | None, rows: Ints, groups: Sequence[Subtopic]
) -> None:
    marks, papers = workspace.marks, workspace.papers
    is_seen = papers.mask_of([*marks.ratings, *marks.imported_likes, *marks.saved])
    tab.topics.offer([Subtopic(ALL, rows), *groups])
    tiles = [
        {
            "name": group.name,
            "size": len(group.rows),
            "seen": int(is_seen[group.rows].sum()),
            "typical": [segments(paper.title) for paper in papers.at(group.rows[:TYPICAL])],
            "colour": colour,
        }
        for group, colour in zip(groups, PALETTE, strict=False)
    ]
    grouped = sum(len(group.rows) for group in groups)
    remarks = [f"{grouped:,} of its {counted(len(rows), 'paper')} fall into these groups."]
    if not groups:
        remarks = [f"It has {counted(len(rows), 'paper')}: too few, or too unlike, for groups."]
    if subject and subject.ratings:
        remarks += [f"{subject.progress}.", chips.hint(subject)]
    data = {"summary": " ".join(remarks), "all": ALL if groups else "", "groups": tiles}
    components.mount(tab, "groups", "groups", data | {"chosen": tab.topics.selection.name})

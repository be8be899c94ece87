"""The command that lists a collection's topics, or a subject's, and how they changed."""

import json
from typing import Annotated, Any, Literal

from typer import Option

from recommender.arrays import Ints
from recommender.cli import options, terminal
from recommender.cli.ranking import ranked
from recommender.errors import ShortlistError
from recommender.library import Result, Waiting, Workspace, trends
from recommender.library.topics import groups_of, mappable, worked_out
from recommender.library.trends import Comparison
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title
from recommender.topics.subtopics import TYPICAL, Subtopic
from recommender.topics.trends import Trend


def topics(
    interest: Annotated[
        list[str] | None, Option(help="A subject or a draft, whose papers alone are grouped.")
    ] = None,
    against: Annotated[
        str, Option(metavar="COLLECTION", help="Say what rose and fell since that collection.")
    ] = "",
    recent: Annotated[
        bool, Option("--recent", help="Say what rose and fell in the last three months.")
    ] = False,
    format: Annotated[Literal["table", "json"], Option()] = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """List the topics of the current collection, or of one subject in it."""
    workspace = options.open_workspace(profile, collection)
    with terminal.showing_progress() as progress:
        workspace.library.opener.open(workspace.collection.id, progress)
        comparison = _comparison(workspace, against, recent)
    workspace = comparison.workspace if comparison else mappable(workspace)
    if workspace.sample:
        terminal.tell(
            f"Only a sample of {workspace.sample:,} papers is read, as there are so many."
        )
    within = None
    if interest:
        request = workspace.request(options.joined_interests(interest))
        result = ranked(workspace, request, "best", no_model, wait, tells_reading=True)
        within, groups = _of_subjects(workspace, result)
    else:
        with terminal.showing_progress() as progress:
            waiting = None if no_model else Waiting(progress, for_all=wait)
            groups = worked_out(workspace, waiting, progress).groups
    total = len(workspace.papers if within is None else within)
    if comparison:
        found = [_of_trend(workspace, trend) for trend in comparison.of(groups, within)]
    else:
        found = [_of_group(workspace, group, total) for group in groups]
    if format == "json":
        terminal.put(json.dumps(found, ensure_ascii=False, indent=2) + "\n")
    elif found:
        terminal.put(_table(workspace, found, is_typical_first=bool(interest)))


def _of_subjects(workspace: Workspace, result: Result) -> tuple[Ints, list[Subtopic]]:
    """Group the written subjects' papers. Too few for that are one group."""
    written = [subject for subject in result.subjects if subject.interest]
    rows, groups = groups_of(workspace, result, written)
    if len(rows) and not groups:
        terminal.tell(f"It has {counted(len(rows), 'paper')}: too few, or too unlike, for groups.")
        return rows, [Subtopic(", ".join(subject.name for subject in written), rows)]
    return rows, groups


def _comparison(workspace: Workspace, against: str, recent: bool) -> Comparison | None:
    if against and recent:
        raise ShortlistError("Give --against or --recent, but not both.")
    if against:
        return trends.against(workspace, workspace.library.collections.get(against))
    if recent and not (comparison := trends.recent(workspace)):
        raise ShortlistError("These papers' days of publication are unknown, or too close.")
    return comparison if recent else None


def _of_group(workspace: Workspace, group: Subtopic, total: int) -> dict[str, Any]:
    ids = workspace.papers.keys(group.rows)
    return {"name": group.name, "ids": ids, "share": len(ids) / total}


def _of_trend(workspace: Workspace, trend: Trend) -> dict[str, Any]:
    return {
        "name": trend.name,
        "ids": workspace.papers.keys(trend.rows),
        "share": trend.share,
        "ids_before": workspace.papers.keys(trend.rows_before),
        "share_before": trend.share_before,
        "change": trend.change or None,
    }


def _table(workspace: Workspace, found: list[dict[str, Any]], *, is_typical_first: bool) -> str:
    rows = []
    for topic in found:
        typical = workspace.papers_of(topic["ids"][:TYPICAL] if is_typical_first else [])
        row = [f"{len(topic['ids']):,}", f"{topic['share']:.1%}"]
        if "change" in topic:
            row += [f"{topic['share_before']:.1%}", topic["change"] or ""]
        rows.append([*row, "\n  ".join([topic["name"], *map(marked_title, typical)])])
    compared = ["Before", "Change"] if "change" in found[0] else []
    return terminal.table(["Papers", "Share", *compared, "Topic"], rows, wide="Topic")

"""Papers like one paper, which a few words may steer: "like this, but for video"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recommender.embedding.embedder import Waiting
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.ranking.config import Method
from recommender.ranking.query.facets import Facet
from recommender.ranking.result import FilteredOut, Request, Result


def similar(
    workspace: Workspace,
    paper: Paper,
    steering: str,
    filtered_out: FilteredOut,
    constraints: Sequence[Facet] = (),
    method: Method = "best",
    *,
    by_meaning: bool = True,
    waiting: Waiting | None = None,
) -> tuple[Result, Result]:
    """Rank the unrated papers that are on the steering words by their likeness to one paper.

    The profile's filters and +/- words hold, and its subjects play no part. Returns that ranking,
    and the one by the steering words alone.
    """

    def rank(request: Request) -> Result:
        return workspace.rank(request, method, by_meaning=by_meaning, waiting=waiting)

    marks, papers = workspace.marks, workspace.papers
    own = workspace.opened.query(workspace.request()).constraints
    steered = rank(Request(steering, muted=marks.muted))
    asked = [*steered.query.constraints, *steered.query.of_kind("refusal")]
    left_out = {"already rated": papers.mask_of([*marks.ratings, *marks.imported_likes])}
    if subjects := " or ".join(f"“{subject.name}”" for subject in steered.query.subjects):
        # By their texts, since the rows of a large collection are only its candidates.
        on_them = np.isin(papers.digests, steered.papers.digests[steered.is_on_subject])
        left_out[f"on something other than {subjects}"] = ~on_them
    request = Request(liked=[paper], muted=marks.muted, filtered_out={**filtered_out, **left_out})
    return rank(replace(request, constraints=[*own, *constraints, *asked])), steered

"""The evaluate command."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from recommender import evaluation
from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.library import Request, Waiting
from recommender.library.unstored import Unstored


def evaluate(
    folders: Annotated[list[Path], Argument(metavar="FOLDER...", help="Labelled sets.")],
    method: options.Method = "best",
    no_model: options.NoModel = False,
    no_interest: Annotated[bool, Option("--no-interest", help="Leave interest text out.")] = False,
    format: Annotated[Literal["table", "json"], Option()] = "table",
) -> None:
    """Measure the ranking on labelled sets, with the code that the dashboard ranks with."""
    # A shell pattern such as sets/* also catches the README beside the sets.
    sets = [evaluation.load_set(f) for f in [f for f in folders if not f.is_file()] or folders]
    results: list[dict[str, Any]] = []
    for labelled in sets:
        if no_interest:
            labelled = evaluation.without_interests(labelled)
        with terminal.showing_progress() as progress:
            source, waiting = Unstored(labelled.papers), Waiting(progress, for_all=True)
            rank = partial(source.rank, method=method, by_meaning=not no_model, waiting=waiting)
            model = rank(Request()).embeddings is not None
            progress(f"Measuring {labelled.name}", None)
            scorer = evaluation.shortlist_scorer(labelled.papers, rank)
            metric = evaluation.METRICS[labelled.kind]
            figures = {metric: evaluation.evaluate(labelled, scorer)}
            if labelled.kind == "subjects":
                after = evaluation.covered_after_thumbs(labelled, scorer)
                figures[f"{metric} after 30 thumbs"] = after
            if labelled.has_coverage:
                figures["coverage"] = evaluation.coverage(labelled, scorer)
        if source.opened.embedder.fault and not results:
            terminal.tell(source.opened.embedder.status(source.opened.papers).message)
        for metric, figure in figures.items():
            results.append({"set": labelled.name, "metric": metric, "model": model} | vars(figure))
    if format == "json":
        put(json.dumps(results, indent=2) + "\n")
        return
    rows = [
        [
            r["set"],
            r["metric"],
            "yes" if r["model"] else "no",
            f"{r['value']:.3f}",
            f"{r['standard_error']:.3f}",
        ]
        for r in results
    ]
    if len(found := [r["value"] for r in results if r["metric"] == "found"]) > 1:
        rows.append(["thumbs, mean", "found", "", f"{sum(found) / len(found):.3f}", ""])
    put(terminal.table(["Set", "Metric", "Model", "Value", "Standard error"], rows))

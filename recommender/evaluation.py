"""Measure a ranking against relevance labels. docs/figures.md describes the folders."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from recommender.arrays import Floats, best
from recommender.errors import ShortlistError
from recommender.papers import Paper
from recommender.papers.cleaning import clean
from recommender.ranking.result import Request, Result

# Every paper's score, given interest text and the rows of the liked and the disliked papers.
Scorer = Callable[[str, list[int], list[int]], Floats]

Converted = TypeVar("Converted")

METRICS = {
    "interest": "nDCG@10",
    "likes": "nDCG@10",
    "pairs": "loss",
    "subjects": "covered",
    "thumbs": "found",
}
_ROUNDS, _THUMBS_A_ROUND = 20, 5
_ROUNDS_ON_SUBJECTS = 6
_PLACES = 20  # that subjects share


@dataclass(frozen=True)
class Case:
    interest: str = ""
    liked: list[int] = field(default_factory=list)
    disliked: list[int] = field(default_factory=list)
    grades: dict[int, float] = field(default_factory=dict)
    subjects: list[set[int]] = field(default_factory=list)  # the papers on each


@dataclass(frozen=True)
class LabelledSet:
    name: str
    papers: list[Paper]
    cases: list[Case]

    @property
    def kind(self) -> str:
        return self.name.split("-")[0]

    @property
    def has_coverage(self) -> bool:
        return self.kind == "interest" and any(case.subjects for case in self.cases)


@dataclass(frozen=True)
class Figure:
    value: float
    standard_error: float  # over cases


def load_set(folder: Path) -> LabelledSet:
    """Load a labelled set. Papers keep their ids and are not merged, since the labels name each."""
    name = folder.resolve().name
    if name.split("-")[0] not in METRICS:
        kinds = ", ".join(f"{kind}-" for kind in METRICS)
        raise ShortlistError(f"The name of {folder} must start with its metric: one of {kinds}.")
    papers = _read_lines(
        folder / "papers.jsonl",
        lambda r: Paper(str(r["id"]), clean(r.get("title") or ""), clean(r.get("abstract") or "")),
    )
    rows = {paper.id: row for row, paper in enumerate(papers)}
    if len(rows) < len(papers):
        raise ShortlistError(f"{folder / 'papers.jsonl'} repeats an id.")

    def case(record: dict[str, Any]) -> Case:
        liked, disliked = (
            [rows[str(i)] for i in record.get(k) or []] for k in ("liked", "disliked")
        )
        is_by_subject = name.split("-")[0] == "subjects"
        labels = {} if is_by_subject else record["labels"]
        by_subject = record["subjects"] if is_by_subject else record.get("by_subject", {})
        return Case(
            record.get("interest") or "",
            liked,
            disliked,
            {rows[i]: float(grade) for i, grade in labels.items()},
            [{rows[str(i)] for i in ids} for ids in by_subject.values()],
        )

    return LabelledSet(name, papers, _read_lines(folder / "cases.jsonl", case))


def without_interests(labelled: LabelledSet) -> LabelledSet:
    return replace(labelled, cases=[replace(case, interest="") for case in labelled.cases])


def _read_lines(path: Path, convert: Callable[[dict[str, Any]], Converted]) -> list[Converted]:
    records = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                records.append(convert(json.loads(line)))
        except KeyError as error:
            raise ShortlistError(f"{path}, line {number}: no field or paper {error}.") from None
        except (ValueError, TypeError, AttributeError):
            raise ShortlistError(f"{path}, line {number}: not a valid record.") from None
    if not records:
        raise ShortlistError(f"{path} is empty.")
    return records


def shortlist_scorer(papers: Sequence[Paper], rank: Callable[[Request], Result]) -> Scorer:
    def score(interest: str, liked: list[int], disliked: list[int]) -> Floats:
        result = rank(Request(interest, [papers[r] for r in liked], [papers[r] for r in disliked]))
        return np.where(result.listed, result.totals, -1e9)

    return score


def evaluate(labelled: LabelledSet, score: Scorer) -> Figure:
    """Average a set's metric over its cases. For pairs, a case weighs as much as its grade gaps."""
    measures = {"pairs": _pair_loss, "subjects": _covered, "thumbs": _found_by_thumbs}
    return _mean(labelled, score, measures.get(labelled.kind, _ndcg))


def coverage(labelled: LabelledSet, score: Scorer) -> Figure:
    """Measure the share of each case's subjects that have a paper among the first places."""

    def covered(case: Case, score: Scorer) -> tuple[float, float]:
        top = _top_unrated(score, case, _PLACES)
        found = [not rows.isdisjoint(top) for rows in case.subjects if rows]
        return (float(np.mean(found)), 1) if found else (0, 0)

    return _mean(labelled, score, covered)


def _mean(
    labelled: LabelledSet, score: Scorer, measure: Callable[[Case, Scorer], tuple[float, float]]
) -> Figure:
    values, weights = np.array([measure(case, score) for case in labelled.cases]).T
    if not weights.any():
        raise ShortlistError(f"No case in {labelled.name} has labels to measure with.")
    mean = np.average(values, weights=weights)
    variance = np.average((values - mean) ** 2, weights=weights)
    return Figure(float(mean), float(np.sqrt(variance / max(1, np.count_nonzero(weights) - 1))))


def _top_unrated(score: Scorer, case: Case, count: int) -> list[int]:
    scores = score(case.interest, case.liked, case.disliked).copy()
    scores[case.liked + case.disliked] = -np.inf
    return [row for row in best(scores, count).tolist() if scores[row] > -np.inf]


def _unrated_grades(case: Case) -> list[float]:
    rated = {*case.liked, *case.disliked}
    return sorted((g for row, g in case.grades.items() if row not in rated and g > 0), reverse=True)


def _ndcg(case: Case, score: Scorer) -> tuple[float, float]:
    """Measure nDCG at 10 (Järvelin and Kekäläinen), with the grade as the gain."""

    def gain(grades: Sequence[float]) -> float:
        return float(sum(grade / np.log2(place + 2) for place, grade in enumerate(grades[:10])))

    ideal = gain(_unrated_grades(case))
    found = gain([case.grades.get(row, 0) for row in _top_unrated(score, case, 10)])
    return (found / ideal, 1) if ideal else (0, 0)


def _pair_loss(case: Case, score: Scorer) -> tuple[float, float]:
    """Measure the share of grade gaps ordered wrongly (Stelmakh et al.); a tie counts half."""
    scores = score(case.interest, case.liked, case.disliked)[list(case.grades)]
    grades = np.array(list(case.grades.values()))
    gaps = np.maximum(grades[:, None] - grades, 0)
    lost = np.select([scores[:, None] < scores, scores[:, None] == scores], [gaps, gaps / 2])
    return (lost.sum() / gaps.sum(), gaps.sum()) if gaps.any() else (0, 0)


def _covered(case: Case, score: Scorer) -> tuple[float, float]:
    """Measure the share of the first places that go to a subject still short of its even share."""
    if not case.subjects:
        return 0, 0
    room, counted = [math.ceil(_PLACES / len(case.subjects))] * len(case.subjects), 0
    for row in _top_unrated(score, case, _PLACES):
        if fitting := [n for n, rows in enumerate(case.subjects) if row in rows and room[n]]:
            room[max(fitting, key=room.__getitem__)] -= 1
            counted += 1
    return counted / _PLACES, 1


def covered_after_thumbs(labelled: LabelledSet, score: Scorer) -> Figure:
    """Measure a subjects set once the reader has rated 30 papers, up if on any subject."""
    cases = []
    for case in labelled.cases:
        reader = replace(case, liked=list(case.liked), disliked=list(case.disliked))
        wanted = set[int]().union(*case.subjects)
        for _ in range(_ROUNDS_ON_SUBJECTS):
            for row in _top_unrated(score, reader, _THUMBS_A_ROUND):
                (reader.liked if row in wanted else reader.disliked).append(row)
        cases.append(reader)
    return evaluate(replace(labelled, cases=cases), score)


def _found_by_thumbs(case: Case, score: Scorer) -> tuple[float, float]:
    """Measure the share found of what could have been, averaged over rounds of five thumbs."""
    findable = len(_unrated_grades(case))
    if not findable:
        return 0, 0
    reader = Case(case.interest, list(case.liked), list(case.disliked))
    shares = []
    for round_number in range(1, _ROUNDS + 1):
        for row in _top_unrated(score, reader, _THUMBS_A_ROUND):
            (reader.liked if case.grades.get(row, 0) > 0 else reader.disliked).append(row)
        found = len(reader.liked) - len(case.liked)
        shares.append(found / min(_THUMBS_A_ROUND * round_number, findable))
    return float(np.mean(shares)), 1

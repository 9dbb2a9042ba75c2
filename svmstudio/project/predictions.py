"""What a model makes of a new table, and writing that out."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.data.dataset import DataError, Dataset
from svmstudio.data.export import replacing
from svmstudio.data.matching import read_new_rows
from svmstudio.data.numbers import written
from svmstudio.data.source import Source
from svmstudio.data.words import as_text, counted, made_distinct
from svmstudio.engine.arrays import Floats, Matrix, dense, is_dense
from svmstudio.engine.evaluation.measures import auc, class_scores
from svmstudio.engine.evaluation.record import wilson
from svmstudio.engine.evaluation.scores import Confusion, Residuals, percent
from svmstudio.engine.rules import NONE
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Progress, Stage, in_steps, run
from svmstudio.project.predictor import Predictor

_MOST_SHEET_ROWS = 1_048_575
OUTSIDE = "Outside the training data"


@dataclass(frozen=True, eq=False)
class Predictions:
    name: str
    columns: dict[str, NDArray[Any]]  # of texts, or of numbers
    metrics: list[tuple[str, str]]  # where the table has the true answers
    notes: list[str]

    def __len__(self) -> int:
        return len(self.columns[OUTSIDE])

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(values.tolist() for values in self.columns.values()), strict=True)


def predict(predictor: Predictor, source: Source) -> Stage[Predictions]:
    rows = yield from read_new_rows(source, predictor.template)
    return (yield from _predict(predictor, source.name, *rows))


def rehearse(predictor: Predictor) -> None:
    """Raises unless a model from a file can predict, and score, a row for each of its classes."""
    like = predictor.template
    y = np.array([*like.classes][:3] * 2)
    x = np.ones((len(y), len(like.features)))
    x[:, [*like.levels]] = 0
    truth: Any = (y, y) if predictor.goal == Goal.CLASSIFY else None
    rows = replace(like, x=x if is_dense(like.x) else type(like.x)(x), y=y, ids=np.arange(len(y)))
    with np.errstate(divide="raise", over="ignore", invalid="ignore"):
        run(_predict(predictor, "", rows, truth, []))


def _predict(
    predictor: Predictor, name: str, data: Dataset, truth: Any, notes: list[str]
) -> Stage[Predictions]:
    z, values = (
        predictor.preparation.apply(data.x),
        np.empty((len(predictor.surfaces.b), len(data))),
    )

    def fill(part: slice) -> None:
        values[:, part] = predictor.surfaces.at(z[part])

    yield from in_steps(fill, len(data), predictor.surfaces.cost)
    outside = (yield from predictor.novelty.outside(z)) | _unseen_categories(predictor, data.x)
    answers, metrics = (_numbers if predictor.goal == Goal.REGRESS else _classes)(
        predictor, values, truth
    )
    gaps = (
        np.isnan(data.x).sum(axis=1)
        if isinstance(data.x, np.ndarray)
        else np.zeros(len(data), np.intp)
    )
    answers[OUTSIDE] = np.array(["no", "yes"], object)[outside.astype(int)]
    if gaps.any():
        answers["Values filled in"] = gaps
    if outside.any():
        notes.append(
            f"Do not rely on the {counted(int(outside.sum()), 'row')} unlike any training row, "
            f"marked “{OUTSIDE}”."
        )
    names = made_distinct([*answers, "Row", *data.labels])
    first = dict(zip(names[len(answers) :], [data.ids + 1, *data.labels.values()], strict=True))
    return Predictions(name, first | answers, metrics, notes)


def _unseen_categories(predictor: Predictor, x: Matrix) -> Any:
    unseen = np.zeros(x.shape[0], bool)
    for column, names in predictor.template.levels.items():
        unseen |= dense(x[:, [column]])[:, 0] >= len(names)
    return unseen


_Answers = tuple[dict[str, NDArray[Any]], list[tuple[str, str]]]


def _numbers(predictor: Predictor, values: Floats, truth: Any) -> _Answers:
    if truth is None or not (known := ~np.isnan(truth)).any():
        return {"Predicted": values[0]}, []
    score = Residuals.of(truth[known], values[0, known])
    metrics = [
        ("Rows scored", f"{known.sum():,}"),
        ("R²", score.headline),
        *((key[1], text) for key, text in score.details({}).items()),
    ]
    return {"Predicted": values[0], "Observed": truth, "Residual": truth - values[0]}, metrics


def _classes(predictor: Predictor, values: Floats, truth: Any) -> _Answers:
    rule, names = predictor.rule, predictor.template.classes
    called, confidence = rule.decide(values)
    shown = (
        {0: "inside", NONE: "outlier"}
        if predictor.goal == Goal.ENCLOSE
        else {**names, NONE: "none of these"}
    )
    scores = class_scores(rule, values) if predictor.goal == Goal.CLASSIFY else values
    answers: dict[str, Any] = {"Predicted": np.array([shown[k] for k in called.tolist()], object)}
    answers["Score"] = scores[-1] if len(rule.classes) <= 2 else confidence
    if predictor.reliability is not None:
        answers["Reliability"] = predictor.reliability.at(confidence)
    if truth is None:
        return answers, []
    y, texts = truth
    known = np.isin(y, rule.classes)
    answers["True"] = texts
    answers["Right"] = np.array(["", "no", "yes"], object)[known * (1 + (y == called))]
    if not known.any():
        return answers, []
    confusion = Confusion.of(rule.classes, y[known], called[known])
    low, high = wilson(confusion.counts.trace(), known.sum())
    rates = [(key[1], text) for key, text in confusion.details(names).items()]
    area = auc(scores[:, known], rule.classes, y[known])
    metrics = [
        ("Rows scored", f"{known.sum():,}"),
        ("Accuracy", confusion.headline),
        ("95% interval", f"{percent(low)} to {percent(high)}"),
    ]
    return answers, metrics + rates + [("AUC", f"{area:.3f}")] * (not np.isnan(area))


def write_rows(predictions: Predictions, file: IO[str]) -> Stage[None]:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, predictions.columns))
    for number, row in enumerate(predictions.rows()):
        writer.writerow(as_text(cell) if isinstance(cell, str) else written(cell) for cell in row)
        if not number % 5000:
            yield Progress(number / len(predictions))


def write_predictions(predictions: Predictions, path: Path) -> Stage[Path]:
    """As xlsx if the name says so, and otherwise as CSV."""
    if path.suffix.lower() != ".xlsx":
        with replacing(path, "utf-8-sig") as file:
            yield from write_rows(predictions, file)
        return path
    import xlsxwriter

    if len(predictions) > _MOST_SHEET_ROWS:
        raise DataError("A sheet cannot hold so many rows. Export them as CSV.")

    with replacing(path) as file:
        sheet = (book := xlsxwriter.Workbook(file, {"in_memory": True})).add_worksheet(
            "Predictions"
        )
        for number, row in enumerate(chain([predictions.columns], predictions.rows())):
            for side, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, side, cell)
                elif cell == cell:
                    sheet.write_number(number, side, cell)
            if not number % 2000:
                yield Progress(number / len(predictions))
        sheet.set_column(0, len(predictions.columns) - 1, 14)
        sheet.freeze_panes(1, 0)
        book.close()
    return path

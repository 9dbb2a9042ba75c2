"""A run's results as tables and plain sentences."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from svmstudio.engine.evaluation.record import Estimate, Record, predictive_values
from svmstudio.engine.evaluation.significance import LOWER_IS_BETTER, Permutations, compare
from svmstudio.engine.samples import Goal
from svmstudio.project.study import Part, Run

_LEVEL = 0.05
_SYMBOLS = {"gamma": "γ", "ridge": "λ", "nu": "ν", "epsilon": "ε", "sigma": "σ"}


class Measure(NamedTuple):
    key: str
    label: str
    help: str
    positive: int | None = None  # a position among the classes


_OF_CLASSES = (
    Measure("accuracy", "Accuracy", "The share of rows that are predicted correctly."),
    Measure("balanced", "Balanced", "Balanced accuracy: the mean of the classes' own accuracies."),
    Measure("sensitivity", "Sensitivity", "The share of the positives that are found."),
    Measure("specificity", "Specificity", "The share of the others that are cleared."),
    Measure("precision", "Precision", "The share of positive calls that are right, in these data."),
    Measure("f1", "F1", "The harmonic mean of sensitivity and precision."),
    Measure("mcc", "MCC", "Matthews' correlation: 0 for guessing, and 1 for no errors."),
    Measure("auc", "AUC", "The chance that a positive scores higher than another row."),
)
_OF_NUMBERS = (
    Measure("rmse", "RMSE", "The root of the mean squared error, in the target's units."),
    Measure("mae", "MAE", "The mean absolute error, in the target's units."),
    Measure("q2", "Q²", "The share of the target's variance that is predicted, on unseen rows."),
)
_COSTS = (
    Measure("support", "SVs", "Support vectors in each fit."),
    Measure("seconds", "Time", "The median for one fit, with any tuning."),
)
_SHARES = "accuracy", "balanced", "sensitivity", "specificity", "precision"
PER_CLASS = Measure("classes", "Accuracy per class", "The share of each class that is right.")


def measures(goal: Goal) -> tuple[Measure, ...]:
    return _OF_CLASSES if goal == Goal.CLASSIFY else _OF_NUMBERS


def phrase(key: str) -> str:
    return {"balanced": "balanced accuracy", "accuracy": "accuracy", "q2": "Q²"}.get(
        key, key.upper()
    )


def formatted(key: str, value: float, unit: bool = True) -> str:
    if math.isnan(value):
        return "–"
    if key == "seconds":
        return f"{value:.1f} s" if value >= 1 else f"{1000 * value:.{int(value < 0.01)}f} ms"
    if key in _SHARES:
        return f"{100 * value:.1f}" + "%" * unit
    text = (
        f"{value:,.0f}"
        if key == "support" or abs(value) >= 1000
        else f"{value:.3g}"
        if key in LOWER_IS_BETTER
        else f"{value:.3f}"
    )
    return text.replace("-", "−")


class Entry(NamedTuple):
    text: str
    aside: str = ""  # its spread or interval
    value: float = math.nan  # to sort by
    best: bool = False
    warning: str = ""


class Findings(NamedTuple):
    headings: list[tuple[str, str]]  # each with its help
    rows: list[list[Entry]]


def entry_of(key: str, estimate: Estimate) -> Entry:
    aside = ""
    if estimate.interval:
        aside = " to ".join(formatted(key, end, unit=False) for end in estimate.interval)
    elif not math.isnan(estimate.spread):
        aside = f"± {formatted(key, estimate.spread, unit=False)}"
    return Entry(formatted(key, estimate.value), aside, estimate.value)


def _with_best(key: str, entries: list[Entry]) -> list[Entry]:
    known = [entry for entry in entries if not math.isnan(entry.value)]
    if len(known) < 2 or key in ("support", "seconds"):
        return entries
    top = (min if key in LOWER_IS_BETTER else max)(known, key=lambda entry: entry.value)
    return [entry._replace(best=entry.text == top.text) for entry in entries]


def flags(run: Run, part: Part, at: int) -> list[tuple[str, str]]:
    """What is wrong with a model's figures, each in a word or two and in a sentence."""
    record, spec = part.records[at], part.entrants[at].spec
    on_tests = run.study.protocol["protocol"] == "test"
    done, unsettled = len(record.trials), sum(not t.converged for t in record.trials.values())
    found = (
        (record.problem, "failed", f"It could not be fitted. {record.problem}"),
        (
            spec.by_eye and (spec.saw_tests or not on_tests),
            "optimistic",
            f"Its scores are optimistic: {spec.by_eye} with these rows in view.",
        ),
        (done and record.one_class_only, "one class only", "It predicts one class only."),
        (unsettled, "not converged", f"The solver did not converge in {unsettled} of its fits."),
        (
            not (record.complete or record.problem),
            f"{done} of {len(record.splits.parts)} done",
            "Not all of its folds have been run.",
        ),
    )
    return [(word, sentence) for applies, word, sentence in found if applies]


def _tuned_to(record: Record) -> str:
    counts = Counter(
        tuple(trial.chosen.items()) for trial in record.trials.values() if trial.chosen
    )
    texts = (
        ", ".join(f"{_SYMBOLS.get(name, name)} {float(f'{value:.3g}'):g}" for name, value in chosen)
        + f" ({count}×)" * (count > 1)
        for chosen, count in counts.most_common(5)
    )
    return "; ".join(texts)


def best_model(run: Run, part: Part) -> int:
    scores = np.array([record.estimate(run.study.aim).value for record in part.records[:-1]])
    return int(
        np.nan_to_num(-scores if run.study.aim in LOWER_IS_BETTER else scores, nan=-np.inf).argmax()
    )


def guess_name(goal: Goal) -> str:
    return "Majority class" if goal == Goal.CLASSIFY else "Mean of the target"


def results_table(run: Run, part: Part, positive: int | None, prevalence: float | None) -> Findings:
    """A row for each model, and a last one for guessing."""
    goal, records = run.study.goal, part.records
    shown = [measure._replace(positive=positive) for measure in (*measures(goal), *_COSTS)]
    if goal == Goal.CLASSIFY:
        help_, short = "The accuracy on this class.", min(map(len, part.classes.values())) < 3
        shown += [
            Measure("sensitivity", "Class " * short + name, help_, at)
            for at, name in enumerate(part.classes.values())
        ]
    headings, columns = [("Model", "")], []
    for measure in shown:
        entries = [
            entry_of(measure.key, r.estimate(measure.key, measure.positive)) for r in records
        ]
        columns.append([*_with_best(measure.key, entries[:-1]), entries[-1]])
        headings.append((measure.label, measure.help))
    if prevalence is not None and positive is not None and goal == Goal.CLASSIFY:
        rates = zip(columns[2], columns[3], strict=True)
        both = [predictive_values(a.value, b.value, prevalence) for a, b in rates]
        for side, (label, call) in enumerate((("PPV", "positive"), ("NPV", "negative"))):
            columns.insert(4 + side, [entry_of("precision", Estimate(each[side])) for each in both])
            headings.insert(
                5 + side, (label, f"The chance that a {call} call is right, at this prevalence.")
            )
    if any(chosen := [_tuned_to(record) for record in records]):
        headings.append(("Tuned to", "The settings that the inner folds chose, and how often."))
        columns.append([Entry(text) for text in chosen])
    names = []
    for at, entrant in enumerate(part.entrants):
        own = flags(run, part, at)
        aside = ", ".join(word for word, _ in own) or "tuned" * bool(chosen[at])
        names.append(Entry(entrant.name, aside, warning=" ".join(text for _, text in own)))
    names.append(Entry(guess_name(goal), "no model"))
    return Findings(headings, [list(row) for row in zip(names, *columns, strict=True)])


def paper_table(run: Run, key: str) -> Findings:
    """A row for each data set and a column for each model, and their mean ranks."""
    names = [*(entrant.name for entrant in run.study.entrants), guess_name(run.study.goal)]
    rows, ranks = [], []
    for part in run.parts:
        if not part.records:
            rows.append(
                [Entry(part.name, "not run", warning=part.problem), *[Entry("–")] * len(names)]
            )
            continue
        two = len(part.classes) == 2
        lines = [(re.sub(r"\.\w{3,4}(\.gz)?$", "", part.name), key, 1 if two else None)]
        if key == PER_CLASS.key:
            lines = [
                (f"{part.name}: {name}", "sensitivity", at)
                for at, name in enumerate(part.classes.values())
            ]
        for name, own, positive in lines:
            entries = [entry_of(own, record.estimate(own, positive)) for record in part.records]
            for at in range(len(part.entrants)):
                if found := flags(run, part, at):
                    aside = ", ".join(
                        filter(None, [entries[at].aside, *(word for word, _ in found)])
                    )
                    entries[at] = entries[at]._replace(
                        aside=aside, warning=" ".join(text for _, text in found)
                    )
            rows.append([Entry(name), *_with_best(own, entries[:-1]), entries[-1]])
            values = np.round([entry.value for entry in entries[:-1]], 10)
            if not np.isnan(values).any():
                ahead = np.sign(values - values[:, None]) * (-1 if own in LOWER_IS_BETTER else 1)
                ranks.append((ahead.sum(axis=1) + len(values) + 1) / 2)  # ties share their ranks
    if len(ranks) > 1 and len(names) > 2:
        means = [Entry(f"{rank:.2f}", value=rank) for rank in np.mean(ranks, axis=0)]
        rows.append([Entry("Mean rank", "1 is best"), *_with_best("rmse", means), Entry("")])
    entrants = run.study.entrants
    if any(entrant.tuned for entrant in entrants):
        for at, entrant in enumerate(entrants):
            names[at] += "" if entrant.tuned else ", not tuned"
    return Findings([("Data set", ""), *((name, "") for name in names)], rows)


def ranks_sentence(table: Findings) -> str:
    """Friedman's test of a paper's table, which takes its rows to be independent."""
    scores = np.array([[entry.value for entry in row[1:-1]] for row in table.rows[:-1]])
    if len(scores) < 3 or scores.shape[1] < 3 or np.isnan(scores).any():
        return ""
    if any(re.search("optimistic|done", entry.aside) for row in table.rows for entry in row):
        return ""
    from scipy.stats import friedmanchisquare  # slow to import

    scores = scores.round(10)
    p = float(friedmanchisquare(*scores.T).pvalue) if np.ptp(scores, axis=1).any() else 1.0
    verdict = "more than luck would explain" if p < _LEVEL else "no more than luck could explain"
    return f"The mean ranks differ by {verdict} (Friedman's test, {_p(p)})."


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def difference_sentence(run: Run, part: Part, first: int, second: int) -> str:
    names = [
        *(entrant.name for entrant in part.entrants),
        f"the {guess_name(run.study.goal).lower()}",
    ]
    if first == second:
        return "Choose two different models."
    if (found := compare(part.records[first], part.records[second], run.study.aim, None)) is None:
        return "Both models must have finished all their folds."
    way = -1 if found.key in LOWER_IS_BETTER else 1
    better, worse = (names[at] for at in (first, second)[:: 1 if way * found.size >= 0 else -1])
    size = formatted(found.key, abs(found.size), unit=False) + " points" * (found.key in _SHARES)
    if abs(found.size) < 1e-12:
        return f"They have the same {phrase(found.key)}, so nothing suggests a difference."
    lead = f"{better[0].upper()}{better[1:]} is ahead of {worse} by {size} of {phrase(found.key)}."
    verdict = (
        "That is more than luck would explain" if found.p < _LEVEL else "That could well be luck"
    )
    doubts = [
        word
        for at in (first, second)
        if at < len(part.entrants)
        for word, _ in flags(run, part, at)
    ]
    caveat = " One of the scores is optimistic, so this cannot be relied on." * (
        "optimistic" in doubts
    )
    return f"{lead} {verdict} ({found.test}, {_p(found.p)}).{caveat}"


def permutation_sentence(name: str, found: Permutations, optimistic: bool) -> str:
    count = len(found.chance)
    if not count:
        return "No shuffle has finished yet."
    scores = (
        f"{name} reaches {formatted(found.key, found.observed)} {phrase(found.key)}. With "
        f"the targets "
        f"shuffled it averages {formatted(found.key, float(found.chance.mean()))}, and "
        f"{found.as_good} "
        f"of {count} shuffles did as well."
    )
    if optimistic:
        return (
            f"{scores} But its choices by eye were not made again for each shuffle, so this "
            f"proves nothing."
        )
    if found.p <= _LEVEL:
        return f"{scores} It has learned something real ({_p(found.p)})."
    if not found.as_good:
        return f"{scores} That is too few shuffles to tell ({_p(found.p)})."
    return f"{scores} Its score could be luck ({_p(found.p)})."

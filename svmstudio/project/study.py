"""A comparison of models on one or more data sets: what was asked for, and what came of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from svmstudio.data.columns import Columns
from svmstudio.data.dataset import Dataset
from svmstudio.data.words import counted, listed, quoted
from svmstudio.engine.arrays import Ints
from svmstudio.engine.batch import Spread, Work
from svmstudio.engine.capacity import require_room
from svmstudio.engine.evaluation.folds import Split, stratified_folds
from svmstudio.engine.evaluation.learning import LearningCurves, learning_curves
from svmstudio.engine.evaluation.measures import usual_aim
from svmstudio.engine.evaluation.protocols import GROUP, PROTOCOL, Splits, splits_for
from svmstudio.engine.evaluation.record import Record
from svmstudio.engine.evaluation.significance import Permutations, permutation_test
from svmstudio.engine.evaluation.trial import Entrant, Trial, guess, trial
from svmstudio.engine.evaluation.tuning import Method
from svmstudio.engine.native import CORES
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.samples import Goal, Samples
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Progress, Stage, Steps, as_part
from svmstudio.project.live import table_obstacle

_CURVE_SPLITS = 5


@dataclass(frozen=True)
class Subject:
    name: str
    data: Dataset | None = None
    origin: object = None  # the document's, for the data that the canvas's models were set up on
    load: Callable[[], Stage[Dataset]] | None = None  # until there are data

    @property
    def own(self) -> bool:
        return self.origin is not None


@dataclass(frozen=True)
class Study:
    """All that decides the numbers."""

    subjects: tuple[Subject, ...]
    entrants: tuple[Entrant, ...]
    protocol: Values
    method: Method = field(default_factory=Method)
    seed: int = 0
    title: str = ""
    headline: str = ""  # the measure for the table of all data sets, if not the usual one

    @property
    def goal(self) -> Goal:
        return self.entrants[0].spec.goal

    @property
    def aim(self) -> str:
        return self.method.aim or usual_aim(self.goal)

    @property
    def name(self) -> str:
        return self.title or (
            f"{listed((s.name for s in self.subjects), 2)}, {counted(len(self.entrants), 'model')}"
        )

    def description(self) -> str:
        values, kind = self.protocol, self.protocol[PROTOCOL.name]
        words = {
            "folds": f"Stratified {values.get('folds')}-fold cross-validation",
            "grouped": (
                f"{values.get('folds')}-fold cross-validation grouped by "
                f"{values.get('group') or 'nothing'}"
            ),
            "double": "5 × 5 double cross-validation",
            "holdout": f"Hold-out of {values.get('share', 0):.0%}",
            "test": "Test rows",
        }.get(kind, PROTOCOL.option(kind).label)
        words += f", {values['repeats']} times" if values.get("repeats", 1) > 1 else ""
        words += ", tuned by inner folds" * (
            kind != "double" and any(e.tuned for e in self.entrants)
        )
        return f"{words}, seed {self.seed}"


@dataclass(frozen=True, eq=False)
class Part:
    """One data set's results."""

    name: str
    data: Dataset
    entrants: tuple[Entrant, ...]
    records: tuple[Record, ...] = ()  # one for each entrant, then the one for guessing
    problem: str = ""

    @property
    def given(self) -> Split:
        return self.data.training_rows, self.data.test_rows

    @property
    def samples(self) -> Samples:
        return self.records[0].samples

    @property
    def splits(self) -> Splits:
        return self.records[0].splits

    @property
    def classes(self) -> dict[int, str]:
        return {int(k): self.data.classes[k] for k in self.samples.classes}

    def notes(self) -> list[str]:
        left_out = len(self.data.excluded_rows)
        flatters = "If they were picked for being hard, these scores are optimistic."
        return self.small_classes() + [
            f"{counted(left_out, 'excluded row')} took no part. {flatters}"
        ] * bool(left_out)

    def small_classes(self) -> list[str]:
        """A sentence on those that some folds lack, and one on those that are never tested."""
        if not self.records or self.samples.target is not None:
            return []
        y, parts = self.samples.y, self.splits.first_repeat().parts
        seen = np.array([np.bincount(y[test], minlength=y.max() + 1) > 0 for _, test in parts])
        never = [quoted(name) for k, name in self.classes.items() if not seen[:, k].any()]
        some = [quoted(name) for k, name in self.classes.items() if 0 < seen[:, k].mean() < 1]
        notes = [f"Too small to be in every fold: {listed(some)}."] * bool(
            some and not self.splits.pooled
        )
        return notes + [f"Never tested, for want of rows: {listed(never)}."] * bool(never)


@dataclass(frozen=True, eq=False)
class Run:
    study: Study
    parts: tuple[Part, ...] = ()
    finished: bool = False
    # Worked out on request, by part and then by entrant.
    curves: Mapping[int, LearningCurves] = field(default_factory=dict)
    permutations: Mapping[tuple[int, int], Permutations] = field(default_factory=dict)


def conduct(study: Study, spread: Spread) -> Steps[Run]:
    parts, pieces, places = [], list[Work](), []
    for index, subject in enumerate(study.subjects):
        data = (yield from as_part(subject.load(), 0, 10**6)) if subject.load else subject.data
        assert data is not None
        parts.append(part := _planned(study, subject, data))
        for number, split in enumerate(part.splits.parts if part.records else ()):
            for at, entrant in enumerate(part.entrants):
                if part.records[at].problem:
                    continue
                pieces.append(
                    partial(trial, part.samples, split, entrant, study.method, study.seed)
                )
                places.append((index, at, number))
    # A rerun must see the same rows, even if a file has changed since.
    kept = (Subject(p.name, p.data, s.origin) for p, s in zip(parts, study.subjects, strict=True))
    study, done = replace(study, subjects=tuple(kept)), 0
    for event in spread(pieces):
        if event is not None:
            (index, at, number), done = places[event[0]], done + 1
            parts[index] = _with_trial(parts[index], at, number, event[1])
        yield Progress(done / len(pieces), lambda: Run(study, tuple(parts)))
    return Run(study, tuple(parts), finished=True)


def curves_for(run: Run, index: int, spread: Spread) -> Steps[LearningCurves]:
    study, part = run.study, run.parts[index]
    splits = part.splits.parts[:_CURVE_SPLITS]
    if part.splits.single_rows:
        rows = part.given[0]
        groups = None if part.samples.groups is None else part.samples.groups[rows]
        splits = [
            (rows[a], rows[b])
            for a, b in stratified_folds(part.samples.y[rows], study.seed, groups)
        ]
    return learning_curves(part.samples, splits, part.entrants, study.method, study.seed, spread)


def permutations_for(
    run: Run, index: int, model: int, count: int, spread: Spread
) -> Steps[Permutations]:
    study, part = run.study, run.parts[index]
    asked = part.samples, part.given, part.entrants[model], study.protocol, study.method
    return permutation_test(*asked, study.aim, study.seed, count, spread)


def _with_trial(part: Part, at: int, number: int, found: Trial | str) -> Part:
    old = part.records[at]
    new = (
        replace(old, problem=found)
        if isinstance(found, str)
        else replace(old, trials=dict(sorted({**old.trials, number: found}.items())))
    )
    return replace(part, records=(*part.records[:at], new, *part.records[at + 1 :]))


def _carried_over(spec: ModelSpec) -> ModelSpec:
    plain = spec.for_other_data().searching(*spec.tuned).selecting(spec.selector)
    return replace(plain, preparation=spec.preparation)


def _planned(study: Study, subject: Subject, data: Dataset) -> Part:
    entrants = study.entrants
    if not subject.own:
        entrants = tuple(replace(e, spec=_carried_over(e.spec)) for e in entrants)
    part = Part(subject.name, data, entrants)
    if len(data.training_rows) < 2 or (
        (not data.drawable or study.goal == Goal.CLASSIFY) and table_obstacle(data, study.goal)
    ):
        return replace(part, problem=table_obstacle(data, study.goal))
    samples = data.samples_for(study.goal)
    try:
        if GROUP.name in study.protocol:
            samples = replace(samples, groups=_groups(data, study.protocol[GROUP.name]))
        splits = splits_for(samples, study.protocol, study.seed, part.given)
        for entrant in entrants:
            require_room(samples, entrant.spec.resolved(samples.context), CORES)
    except SettingError as error:
        return replace(part, problem=str(error))
    foreign = "Its features were picked in the open table." * (not subject.own)
    records = (
        Record(samples, splits, problem=foreign * bool(e.spec.columns)) for e in study.entrants
    )
    guesses = {number: guess(samples, split) for number, split in enumerate(splits.parts)}
    return replace(part, records=(*records, Record(samples, splits, guesses)))


def group_columns(data: Dataset) -> list[str]:
    """Those that folds can be grouped by, the likeliest first."""
    names = [*data.labels, *(data.features[j] for j in data.levels)]
    return sorted(names, key=lambda name: name != data.group)


def _groups(data: Dataset, name: str | None) -> Ints | None:
    """The table's own groups hold as well, so rows that are linked by either stay together."""
    from scipy.sparse import coo_array, csgraph

    if name not in group_columns(data):
        raise SettingError(
            "There is no column to group by. Choose one under Protocol, or in File > "
            "Import Settings."
        )
    columns = Columns(data)
    texts = np.array(
        [columns.text(row, at) for at in [columns.names.index(name)] for row in range(len(data))],
        object,
    )
    chosen = replace(data, labels={name: texts}, group=name).groups
    if data.groups is None or chosen is None:
        return chosen
    size = 2 * len(data)
    links = coo_array((np.ones(len(data)), (chosen, len(data) + data.groups)), shape=(size, size))
    return np.asarray(csgraph.connected_components(links, directed=False)[1][chosen], np.intp)

"""Everything that the user has made, as one immutable value."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.generators import GENERATORS
from svmstudio.data.holdout import TESTING, holding_last, holding_out, with_extra, without_tests
from svmstudio.data.importing import Choices
from svmstudio.data.source import Source
from svmstudio.engine.arrays import Floats
from svmstudio.engine.parameters import Choice, Values, resolve
from svmstudio.engine.projection import View
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec

MOST_MODELS = 4


@dataclass(frozen=True)
class Example:
    """The generator and the settings that some points came from."""

    key: str
    values: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    data: Dataset = field(default_factory=Dataset)
    models: tuple[ModelSpec, ...] = (ModelSpec(),)  # shown side by side
    active: int = 0
    testing: Values = field(default_factory=dict)
    test_file: tuple[str, Dataset] | None = None  # its name and rows
    view: View = field(default_factory=View)
    source: Example | Source | None = None
    choices: Choices = field(default_factory=Choices)  # how a table was read
    original: Dataset | None = None  # the data as the source would give them
    # The same for as long as the data are only edited, not replaced.
    origin: object = field(default_factory=object)

    @property
    def model(self) -> ModelSpec:
        return self.models[self.active]

    @property
    def edited(self) -> bool:
        """Whether there are values that the source could not give again."""
        return len(self.data) > 0 and self.data is not self.original

    @property
    def title(self) -> str:
        if isinstance(self.source, Example):
            return GENERATORS[self.source.key].label
        return self.source.name if self.source else "Untitled"

    @property
    def test_choice(self) -> Choice:
        """Fresh draws need a generator, and a test file a table to match."""
        absent = "file" if isinstance(self.source, Example) else "fresh"
        return replace(TESTING, options=tuple(o for o in TESTING.options if o.key != absent))

    def with_data(self, data: Dataset) -> "Document":
        return self if data is self.data else replace(self, data=data)

    def with_scattered(self, x: Floats, k: int) -> "Document":
        """With new points, of which the chosen share is held out."""
        data, values = self.data.with_rows(x, k), resolve([TESTING], self.testing)
        return self.with_data(holding_last(data, len(x), values.get("share", 0.0)))

    def with_model(self, model: ModelSpec) -> "Document":
        if (model.chosen, model.features) == (self.model.chosen, self.model.features):
            return self
        return replace(
            self, models=(*self.models[: self.active], model, *self.models[self.active + 1 :])
        )

    def with_settings(self, **values: Any) -> "Document":
        return self.with_model(self.model.with_values(**values))

    def pinned(self) -> "Document":
        """Keeps the active model in view, and makes a copy of it active."""
        if len(self.models) == MOST_MODELS:
            return self
        return replace(self, models=(*self.models, self.model), active=len(self.models))

    def unpinned(self, index: int) -> "Document":
        models = self.models[:index] + self.models[index + 1 :]
        active = min(self.active - (index < self.active), len(models) - 1)
        return replace(self, models=models, active=active) if models else self

    def with_testing(self, **values: Any) -> "Document":
        testing, data, source = {**self.testing, **values}, without_tests(self.data), self.source
        if testing.get(TESTING.name) == "fresh":
            if isinstance(source, Example):
                data = with_extra(data, GENERATORS[source.key](draw=1, **source.values))
            else:
                testing[TESTING.name] = "share"
        if testing.get(TESTING.name) == "file":
            if self.test_file is None:
                testing[TESTING.name] = "none"
            else:
                data = with_extra(data, self.test_file[1])
        if testing.get(TESTING.name) == "share":
            data = holding_out(data, resolve([TESTING], testing)["share"])
        models, view = self.models, self.view
        if np.isin(data.held, self.data.ids[self.data.training_rows]).any():
            models = tuple(model.having_seen_tests() for model in models)
            view = replace(view, columns=None)  # they were picked with those rows in view
        original = self.original if self.edited else data
        return replace(
            self, data=data, testing=testing, original=original, models=models, view=view
        )

    def with_test_file(self, name: str, rows: Dataset) -> "Document":
        data = replace(self.data, levels=rows.levels)  # it may bring new categories
        original = self.original if self.edited else data
        matched = replace(self, data=data, original=original, test_file=(name, rows))
        return matched.with_testing(testing="file")

    def with_source(self, data: Dataset, source: Example | Source | None) -> "Document":
        """Other data altogether. Settings stay, but for those that belong to the old data."""
        models = tuple(model.for_other_data(source is self.source) for model in self.models)
        fresh = replace(self, models=models, test_file=None, view=View(), choices=Choices())
        return fresh._loaded(data, source)

    def with_table(self, data: Dataset, source: Source, choices: Choices) -> "Document":
        """The models turn to what the table's target calls for."""
        document = replace(self.with_source(data, source), choices=choices)
        if source is self.source:  # read another way
            both = zip(document.models, self.models, strict=True)
            document = replace(
                document,
                models=tuple(replace(new, preparation=old.preparation) for new, old in both),
            )
        if len(data.classes) > 1:
            return document.aiming_at(Goal.CLASSIFY)
        if data.response is not None or (data.drawable and self.model.goal == Goal.CLASSIFY):
            return document.aiming_at(Goal.REGRESS)
        return document if data.drawable else document.aiming_at(Goal.ENCLOSE)

    def _loaded(self, data: Dataset, source: Example | Source | None) -> "Document":
        return replace(
            self, data=data, source=source, original=data, origin=object()
        ).with_testing()

    def with_example(self, key: str, **values: Any) -> "Document":
        generator, example = GENERATORS[key], Example(key, values)
        if isinstance(self.source, Example) and self.source.key == key:
            return self._loaded(generator(**values), example)
        return self.with_source(generator(**values), example).aiming_at(generator.goal)

    def aiming_at(self, goal: Goal) -> "Document":
        return replace(self, models=tuple(model.aiming_at(goal) for model in self.models))

    def saved(self) -> "Document":
        return replace(self, original=self.data)

    def cleared(self) -> "Document":
        """A blank plane with the same classes."""
        if not len(self.data):
            return self
        if not self.data.drawable:
            return self.with_source(Dataset(), None).aiming_at(Goal.CLASSIFY)
        return Document(
            Dataset(classes=self.data.classes), self.models, self.active, origin=object()
        )

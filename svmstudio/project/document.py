"""Everything that the user has made, as one immutable value."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from svmstudio.data.dataset import Dataset
from svmstudio.data.generators import GENERATORS
from svmstudio.engine.model import ModelSpec
from svmstudio.engine.parameters import Values


@dataclass(frozen=True)
class Example:
    """The generator and the settings that some points came from."""

    key: str
    values: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    data: Dataset = field(default_factory=Dataset)
    model: ModelSpec = field(default_factory=ModelSpec)
    source: Example | Path | None = None
    original: Dataset | None = None  # the data as the source gave them

    @property
    def edited(self) -> bool:
        """Whether there are points that the source could not give again."""
        return len(self.data) > 0 and self.data is not self.original

    @property
    def title(self) -> str:
        if isinstance(self.source, Example):
            return GENERATORS[self.source.key].label
        return self.source.name if self.source else "Untitled"

    def with_data(self, data: Dataset) -> "Document":
        return self if data is self.data else replace(self, data=data)

    def with_settings(self, **values: Any) -> "Document":
        model = self.model.with_values(**values)
        return self if model == self.model else replace(self, model=model)

    def with_default_settings(self) -> "Document":
        variant, settings = self.model.variant, self.model.settings
        if not settings.get(variant):
            return self
        return replace(self, model=ModelSpec(variant, {**settings, variant: {}}))

    def with_source(self, data: Dataset, source: Example | Path | None) -> "Document":
        """Other data altogether. Settings stay, but for those that belong to the old classes."""
        return Document(data, self.model.without_class_settings(), source, data)

    def with_example(self, key: str, **values: Any) -> "Document":
        example, data = Example(key, values), GENERATORS[key](**values)
        if isinstance(self.source, Example) and self.source.key == key:
            return Document(data, self.model, example, data)
        return self.with_source(data, example)

    def cleared(self) -> "Document":
        """A blank plane with the same classes."""
        return Document(Dataset(classes=self.data.classes), self.model) if len(self.data) else self

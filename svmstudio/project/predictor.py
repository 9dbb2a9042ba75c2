"""A fitted model with all that it needs to predict a new table, and no more."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.data.dataset import NO_CLASSES, Dataset
from svmstudio.engine.arrays import Ints
from svmstudio.engine.evaluation.cross_validation import CrossValidation, cross_validate
from svmstudio.engine.evaluation.reliability import Reliability
from svmstudio.engine.model import Model, fit_model
from svmstudio.engine.novelty import Novelty
from svmstudio.engine.parameters import SettingError, Values
from svmstudio.engine.preparation import Preparation
from svmstudio.engine.rules import Rule
from svmstudio.engine.samples import Goal
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import Stage, as_part
from svmstudio.engine.surfaces import Surfaces


@dataclass(frozen=True, eq=False)
class Predictor:
    template: Dataset  # with no rows: the columns that it needs, its target and its classes
    goal: Goal
    preparation: Preparation
    surfaces: Surfaces
    rule: Rule
    novelty: Novelty
    reliability: Reliability | None
    # For the reader:
    settings: Values
    name: str
    about: str


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model of the document. What the canvas has already worked out is not done again."""

    data: Dataset
    spec: ModelSpec
    title: str
    model: Model | None = None
    score: CrossValidation | None = None

    def with_model(self) -> Stage[Model]:
        samples = self.data.training_samples(self.spec.goal)
        return self.model or (yield from as_part(fit_model(samples, self.spec), 0, 6))

    def with_score(self) -> Stage[CrossValidation | None]:
        """None where there are too few rows."""
        try:
            return self.score or (
                yield from cross_validate(self.data.training_samples(self.spec.goal), self.spec)
            )
        except SettingError:
            return None


def template_of(data: Dataset, goal: Goal, columns: Ints) -> Dataset:
    """For points, regression predicts the second column."""
    target = data.features[1] if data.drawable and goal == Goal.REGRESS else data.target or "class"
    return Dataset(
        data.x[:0][:, columns],
        classes=data.classes if goal == Goal.CLASSIFY else NO_CLASSES,
        features=tuple(data.features[j] for j in columns),
        target="" if goal == Goal.ENCLOSE else target,
        plane=False,
        response=np.empty(0) if goal == Goal.REGRESS else None,
        levels={at: data.levels[j] for at, j in enumerate(columns.tolist()) if j in data.levels},
        former=data.former,
    )


def predictor_of(fitted: Fitted) -> Stage[Predictor]:
    model, score = (yield from fitted.with_model()), (yield from fitted.with_score())
    data, goal, samples = fitted.data, model.goal, fitted.data.training_samples(model.goal)
    columns, sources = np.unique(model.preparation.sources, return_inverse=True)
    reliability, about = None, f"Trained on {len(samples.y):,} rows of {fitted.title}."
    if score is not None:
        about += f" {score.score.measure}, cross-validated: {score.score.headline}"
        about += f", which is optimistic as {score.optimistic}." if score.optimistic else "."
        if goal == Goal.CLASSIFY:
            reliability = Reliability.learn(score.confidence, score.right, len(model.rule.classes))
    return Predictor(
        template_of(data, goal, columns),
        goal,
        replace(model.preparation, sources=sources),
        model.fit.surfaces,
        model.rule,
        (yield from Novelty.learn(model.preparation.apply(samples.x))),
        reliability,
        model.values,
        fitted.spec.summary(data.context),
        about,
    )

"""Every variant, with every kernel, on a stock of awkward data.

Each must give a finite model that describes and draws itself, or a message that names the cause.
"""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.data.dataset import Dataset
from svmstudio.engine.kernels import KERNELS
from svmstudio.engine.parameters import Choice, SettingError
from svmstudio.engine.picture import Detail
from svmstudio.engine.projection import Kind, View
from svmstudio.engine.samples import Goal
from svmstudio.engine.solver import Outcome
from svmstudio.engine.spec import ModelSpec
from svmstudio.engine.steps import run
from svmstudio.engine.variants import VARIANTS
from svmstudio.project.analysis import analyse
from svmstudio.project.scene import scene_of


def stock():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(48, 2)), np.arange(48) % 2
    apart = x + 2 * y[:, None]
    sets = {
        "ordinary": (apart, y),
        "noise": (x, y),
        "two points": (x[:2], y[:2]),
        "one in a class": (apart, np.arange(48) == 1),
        "duplicates": (apart[:6].repeat(8, axis=0), y[:6].repeat(8)),
        "conflicting duplicates": (x[:24].repeat(2, axis=0), y),
        "all the same": (np.ones((8, 2)), y[:8]),
        "constant column": (apart * [1, 0], y),
        "collinear": (apart[:, [0, 0]], y),
        "grid": (np.round(apart), y),
        "far and large": (apart * [1e3, 1] + 1e6, y),
        "tiny": (apart * 1e-8, y),
        "gaps in class numbers": (x + 2 * (np.arange(48) % 3)[:, None], np.arange(48) % 3 * 3),
        "wide": (rng.normal(size=(12, 300)) + y[:12, None], y[:12]),
    }
    for name, (points, labels) in sets.items():
        labels = labels.astype(np.intp)
        names, features = {k: f"c{k}" for k in np.unique(labels)}, ("f",) * points.shape[1]
        yield (
            name,
            Dataset(
                points,
                labels,
                np.arange(len(labels)),
                names,
                features,
                plane=name != "far and large",
            ),
        )


def settings():
    """Every kernel of every variant, and every other option of each once."""
    for variant in VARIANTS.values():
        choices = [p for p in variant.parameters if isinstance(p, Choice)]
        yield pytest.param(ModelSpec.of(variant.key), id=variant.key)
        for choice in choices:
            for option in (o for o in choice.options if o.key != choice.default):
                spec = ModelSpec.of(variant.key, **{choice.name: option.key})
                yield pytest.param(spec, id=f"{variant.key}-{choice.name}-{option.key}")


def check(data, spec, last=None):
    if spec.goal == Goal.REGRESS and not data.drawable:
        data = replace(data, x=data.x[:, :-1], features=data.features[:-1], response=data.x[:, -1])
    analysis = run(analyse(data, spec, False, last))
    model, results = analysis.model, analysis.results
    assert np.isfinite(results.values).all()
    x = data.samples_for(spec.goal).x
    assert results.values == pytest.approx(model.at(x), abs=1e-4 * (1 + abs(results.values).max()))
    if model.fit.status:
        assert model.fit.status.outcome <= Outcome.LOCAL_OPTIMUM
    assert all("nan" not in fact.text for fact in (*analysis.facts(), *analysis.row_facts(1)))
    assert all(chart.title for chart in model.fit.charts())
    for kind in [None] if data.drawable else Kind:
        picture = scene_of(analysis, View(kind), None, Detail(48, 1e7), None).picture
        assert all(np.isfinite(line).all() for curve in picture.curves for line in curve.lines)
    return analysis


@pytest.mark.parametrize("spec", list(settings()))
def test_awkward_data(spec):
    refused = {}
    for name, data in stock():
        try:
            check(data, spec)
        except SettingError as error:
            refused[name] = str(error)
        except BaseException as error:
            error.add_note(f"on the data set {name!r}")
            raise
    assert "ordinary" not in refused
    # Only these have settings that some data cannot meet.
    assert not refused or spec.variant in ("nu-svc", "lda", "simca"), refused


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_at_rest_the_model_depends_only_on_the_data_and_the_settings(variant, kernel):
    rng, data = np.random.default_rng(1), dict(stock())["ordinary"]
    spec, last = ModelSpec.of(variant, kernel=kernel, nu=0.6, source="learned"), None
    for _ in range(6):
        data = data.moved(rng.integers(48, size=1), rng.normal(size=(1, 2)))
        data = data.with_rows(rng.normal(size=(1, 2)), int(rng.integers(2)))
        last = run(analyse(data, spec, last is not None, last))
    assert check(data, spec, last).results.values == pytest.approx(
        check(data, spec).results.values, abs=1e-4
    )


def test_every_kernel_variant_offers_every_kernel():
    offered = {
        variant.key: {option.key for option in parameter.options}
        for variant in VARIANTS.values()
        for parameter in variant.parameters
        if parameter.name == "kernel"
    }
    assert len(offered) == 8
    assert all(kernels == set(KERNELS) for kernels in offered.values())

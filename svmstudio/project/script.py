"""A Python script that reproduces a model. Every name of the user's goes through `repr`."""

import io
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np

from svmstudio.data.dataset import Dataset
from svmstudio.data.export import csv_rows, write_csv, write_libsvm
from svmstudio.data.words import as_text
from svmstudio.engine.arrays import is_dense
from svmstudio.engine.model import Model
from svmstudio.engine.preparation import PREPARATION
from svmstudio.engine.samples import Goal
from svmstudio.engine.steps import Stage, run
from svmstudio.project.predictor import Fitted, template_of

_MOST_INLINE = 5000  # cells
_KERNEL = {"kernel", "gamma", "degree", "coef0", "harmonics", "order"}
_ESTIMATORS = {  # and the settings that each takes under their own names
    "svc": ("SVC", {"C", "multi_class"}),
    "nu-svc": ("NuSVC", {"nu", "multi_class"}),
    "ls-svc": ("LSSVC", {"C", "multi_class"}),
    "modified": ("ModifiedSVC", {"C", "multi_class", "source", "sigma"}),
    "twin": ("TwinSVC", {"C", "ridge", "penalties", "nearest"}),
    "ls-twin": ("TwinSVC", {"C", "ridge", "penalties", "nearest"}),
    "svr": ("SVR", {"C", "epsilon"}),
    "nu-svr": ("NuSVR", {"C", "nu"}),
    "one-class": ("OneClassSVM", {"nu"}),
}
_IMPORTS = {
    "io.": "import io",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    **{
        f"{name}(": f"from sklearn.{module} import {name}"
        for module, names in {
            "compose": "TransformedTargetRegressor make_column_transformer",
            "datasets": "load_svmlight_file",
            "impute": "SimpleImputer",
            "pipeline": "make_pipeline",
            "preprocessing": (
                "FunctionTransformer MaxAbsScaler MinMaxScaler OneHotEncoder OrdinalEncoder "
                "StandardScaler"
            ),
        }.items()
        for name in names.split()
    },
}


def needs_file(data: Dataset) -> bool:
    """Small tables go into the script itself."""
    return not is_dense(data.x) or len(data.training_rows) * data.width > _MOST_INLINE


def script_for(fitted: Fitted, path: Path | None) -> Stage[str]:
    """`path` is where to write the training rows, if they need a file."""
    model = yield from fitted.with_model()
    data = _training_table(fitted.data, model)
    inline = ""
    if path is None:
        run(csv_rows(data, text := io.StringIO()))
        inline = (
            "DATA = (\n"
            + "".join(
                f"    {line!r}\n" for line in text.getvalue().replace("\r\n", "\n").splitlines(True)
            )
            + ")\n"
        )
    else:
        yield from (write_csv if is_dense(data.x) else write_libsvm)(data, path)
    name, estimator = _estimator(model)
    steps = "".join(f"    {step},\n" for step in [*_preparation(model, data), estimator])
    warning = (
        "# These features or settings were chosen on these rows: do not cross-validate on them.\n"
    )
    body = (
        _loading(data, model, path)
        + warning * bool(fitted.spec.hindsight or fitted.spec.selector)
        + f"model = make_pipeline(\n{steps})\nmodel.fit(X, y)\n"
        + (
            "predicted = [classes[k] for k in model.predict(X)]\n"
            if model.goal == Goal.CLASSIFY
            else "predicted = model.predict(X).tolist()\n"
        )
        + "print(predicted[:10])\n"
    )
    imports = [line for mark, line in _IMPORTS.items() if mark in body]
    return "\n".join([*imports, f"from svmstudio.estimators import {name}", "", inline + body])


def _training_table(data: Dataset, model: Model) -> Dataset:
    """Just the rows and columns that were fitted."""
    samples, columns = data.training_samples(model.goal), np.unique(model.preparation.sources)
    own = replace(template_of(data, model.goal, columns), x=samples.x[:, columns], y=samples.y)
    if not is_dense(own.x):  # whose file has no names
        own = replace(
            own,
            classes={k: str(at) for at, k in enumerate(model.rule.classes.tolist())} or own.classes,
        )
    return replace(own, ids=np.arange(len(samples.y)), response=samples.target)


def _loading(data: Dataset, model: Model, path: Path | None) -> str:
    names = (
        [data.classes[k] for k in model.rule.classes.tolist()]
        if model.goal == Goal.CLASSIFY
        else []
    )
    classes = (
        f"classes = {names + ['none of these'] * (model.values['variant'] == 'simca')!r}\n"
        * bool(names)
    )
    if not is_dense(data.x):
        loading = (
            f"X, y = load_svmlight_file({str(path)!r}, n_features={data.x.shape[1]}, "
            f"zero_based=False)\n"
        )
        return loading + classes + "y = y.astype(int)\n" * bool(names) + "\n"
    texts = dict.fromkeys([*data.levels, *[len(data.features)] * bool(names)], "str")
    where = "io.StringIO(DATA)" if path is None else repr(str(path))
    lines = [
        f'table = pd.read_csv({where}, dtype={texts!r}, keep_default_na=False, na_values="")\n',
        "X, y = table.iloc[:, :-1], table.iloc[:, -1]\n" if data.target else "X, y = table, None\n",
        classes,
        f"y = y.map({ {as_text(name): at for at, name in enumerate(names)}!r})\n" * bool(names),
    ]
    return "".join(lines) + "\n"


def _preparation(model: Model, data: Dataset) -> list[str]:
    values, own = model.values, model.preparation
    if not is_dense(data.x):
        logs = ["FunctionTransformer(lambda x: x.sign().multiply(abs(x).log1p()) / np.log(10))"]
        scalers = {"standard": ["StandardScaler(with_mean=False)"], "range": ["MaxAbsScaler()"]}
        return logs * bool(values["transform"] == "log") + scalers.get(str(values["scaling"]), [])
    strategy = {"zero": 'strategy="constant", fill_value=0'}.get(
        values["imputing"], f"strategy={values['imputing']!r}"
    )
    filled = [f"SimpleImputer({strategy}, keep_empty_features=True)"] * data.has_gaps
    scaled = {"standard": ["StandardScaler()"], "range": ["MinMaxScaler((-1, 1))"]}.get(
        values["scaling"], []
    )
    floors = own.floors[np.unique(own.sources, return_index=True)[1]]
    groups: dict[tuple[str, ...], list[int]] = {}
    for j, floor in enumerate(floors):
        steps = [*filled, *["FunctionTransformer(np.log10)"] * bool(floor > 0), *scaled]
        if floor == 0:
            steps.insert(
                len(filled), "FunctionTransformer(lambda x: np.sign(x) * np.log10(1 + abs(x)))"
            )
        if j in data.levels:
            steps = ['SimpleImputer(strategy="most_frequent")'] * data.has_gaps
            steps += (
                ['OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)']
                if values["coding"] == "indicators"
                else [
                    f"OrdinalEncoder(categories=[{[as_text(n) for n in data.levels[j]]!r}])",
                    *scaled,
                ]
            )
        # Weights that were typed go by position, so there the columns keep their order.
        groups.setdefault(
            (*steps, f"#{j}") if "importances" in values and len(groups) else tuple(steps), []
        ).append(j)
    if len({tuple(s for s in steps if s[0] != "#") for steps in groups}) == 1:
        return list(next(iter(groups)))
    parts = (
        f"        (make_pipeline({', '.join(s for s in steps if s[0] != '#') or None}), "
        f"{columns}),\n"
        for steps, columns in groups.items()
    )
    return [f"make_column_transformer(\n{''.join(parts)}    )"]


def _estimator(model: Model) -> tuple[str, str]:
    """The estimator of that name if it can say everything, or else the one that takes settings."""
    values: dict[str, Any] = {
        name: model.automatic(name) if v is None else v for name, v in model.values.items()
    }
    name, own = _ESTIMATORS.get(values["variant"], ("", set()))
    plain = values.get("bias", "fitted") == "fitted" and values.get("kernel") not in (
        "sum",
        "product",
    )
    if not (name and plain) or any(isinstance(v, Mapping) for v in values.values()):
        return "FromSettings", f"FromSettings({_settings(model, values)})"
    given = {
        {"harmonics": "degree", "order": "degree"}.get(n, n): _plain(v)
        for n, v in values.items()
        if n in own | _KERNEL
    }
    given |= {"class_weight": "balanced"} if values.get("class_weight") == "balanced" else {}
    given |= {"loss": "squared"} if values["variant"] == "ls-twin" else {}
    if len(model.rule.classes) == 2:
        given.pop("multi_class", None)
    arguments = [f"{n}={v!r}" for n, v in given.items()] + ['C=float("inf")'] * (
        values.get("margin") == "hard"
    )
    call = f"{name}({', '.join(arguments)})"
    if values.get("target_scaling") == "standard":
        call = f"TransformedTargetRegressor({call}, transformer=StandardScaler())"
    return name, call


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _settings(model: Model, values: dict[str, Any]) -> str:
    """With the classes, and any features, renumbered as the script has them."""
    number = {k: at for at, k in enumerate(model.rule.classes.tolist())} | {None: None}
    own = {
        name: _plain(v) for name, v in values.items() if name not in {p.name for p in PREPARATION}
    }
    for name in own.keys() & {"weights", "c"}:
        own[name] = {number[k]: _plain(v) for k, v in own[name].items() if k in number}
    if "importances" in own:
        own["importances"] = {
            at: own["importances"].get(j, 1.0)
            for at, j in enumerate(model.preparation.sources.tolist())
        }
    if "positive" in own:
        own["positive"] = number[own["positive"]]
    if "shifts" in own:
        own["shifts"] = {
            tuple(number[k] for k in dial): float(v) for dial, v in model.rule.shifts.items()
        }
    return pformat(own, width=80, sort_dicts=False).replace("\n", "\n" + " " * 17)

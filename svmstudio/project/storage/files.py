"""Saving and opening projects and models."""

from pathlib import Path
from typing import Any, TypeVar

from svmstudio.data.dataset import DataError
from svmstudio.engine.steps import Stage
from svmstudio.project.predictions import rehearse
from svmstudio.project.predictor import Predictor
from svmstudio.project.project import Project
from svmstudio.project.storage import archive
from svmstudio.project.storage.codec import Decoder, Encoder

T = TypeVar("T", Project, Predictor)
_KINDS: dict[type, str] = {Project: archive.PROJECT, Predictor: archive.MODEL}


def save(value: Project | Predictor, path: Path) -> Stage[Path]:
    encoder = Encoder()
    root = encoder.encode(value)
    yield from archive.write(
        path, _KINDS[type(value)], {"objects": encoder.objects, "root": root}, encoder.arrays
    )
    return path


def load(path: Path, cls: type[T]) -> Stage[T]:
    contents, arrays = yield from archive.read(path, _KINDS[cls])
    try:
        value: Any = Decoder(contents["objects"], arrays).decode(contents["root"])
        if isinstance(value, Predictor):
            rehearse(value)
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise DataError("Its contents are not valid.") from error
    if not isinstance(value, cls):
        raise DataError("Its contents are not valid.")
    return value

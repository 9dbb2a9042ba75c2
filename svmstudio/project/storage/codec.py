"""Values as JSON and arrays. Only the types of the schema can be made, and nothing is executed."""

import math
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from svmstudio.project.storage.archive import Array
from svmstudio.project.storage.schema import ENUMS, TYPES, checked, fields_of

_NAMES = {cls: name for name, cls in (TYPES | ENUMS).items()}


class Encoder:
    """An object that is met twice is stored once, so that it comes back as one."""

    def __init__(self) -> None:
        self.objects: list[Any] = []
        self.arrays: list[Array] = []
        self._seen: dict[
            int, tuple[Any, Any]
        ] = {}  # the value is kept, so that its id stays its own

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else {"float": str(value)}
        if isinstance(value, Enum):
            return {"enum": _NAMES[type(value)], "names": _flags(value)}
        if isinstance(value, list):
            return [self.encode(each) for each in value]
        if isinstance(value, Mapping):
            return {"map": [[self.encode(key), self.encode(each)] for key, each in value.items()]}
        if isinstance(value, Path):
            return {"path": str(value)}
        if id(value) not in self._seen:
            self.objects.append(self._described(value))
            self._seen[id(value)] = value, {"object": len(self.objects) - 1}
        return self._seen[id(value)][1]

    def _described(self, value: Any) -> dict[str, Any]:
        if type(value) is tuple:
            return {"type": "tuple", "items": self.encode(list(value))}
        if isinstance(value, bytes):
            return {"type": "bytes", "array": self.encode(np.frombuffer(value, np.uint8))}
        if isinstance(value, np.ndarray) and value.dtype == object:
            return {"type": "texts", "items": value.tolist()}
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return {"type": "array", "number": len(self.arrays) - 1}
        if isinstance(value, sparse.csr_array):
            parts = {
                name: self.encode(getattr(value, name)) for name in ("data", "indices", "indptr")
            }
            return {"type": "sparse", "shape": [int(n) for n in value.shape], **parts}
        cls = next(cls for cls in type(value).__mro__ if cls in _NAMES)
        if cls is object and type(value) is not object:
            raise TypeError(f"{type(value).__name__} is not in the schema")
        return {
            "type": _NAMES[cls],
            **{name: self.encode(getattr(value, name)) for name in fields_of(cls)},
        }


def _flags(value: Any) -> list[str]:
    return [each.name for each in value] if hasattr(value, "__iter__") else [value.name]


class Decoder:
    def __init__(self, objects: list[Any], arrays: list[Array]) -> None:
        self._arrays, self._objects = arrays, list[Any]()
        for described in objects:  # each refers only to earlier ones
            self._objects.append(self._made(described))

    def decode(self, value: Any) -> Any:
        match value:
            case list():
                return [self.decode(each) for each in value]
            case {"object": int(number)}:
                return self._objects[number]
            case {"map": list(pairs)}:
                return {self.decode(key): self.decode(each) for key, each in pairs}
            case {"float": str(text)}:
                return float(text)
            case {"path": str(text)}:
                return Path(text)
            case {"enum": str(name), "names": list(names)}:
                members = [ENUMS[name][each] for each in names]
                return (
                    members[0]
                    if len(members) == 1
                    else ENUMS[name](sum(each.value for each in members))
                )
            case dict():
                raise ValueError("an unknown kind of value")
        return value

    def _made(self, described: dict[str, Any]) -> Any:
        own = {name: self.decode(value) for name, value in described.items()}
        match own.pop("type"):
            case "tuple":
                return tuple(own["items"])
            case "bytes":
                return own["array"].tobytes()
            case "texts":
                return np.array([str(each) for each in own["items"]], object)
            case "array":
                return self._arrays[own["number"]]
            case "sparse":
                matrix = sparse.csr_array(
                    (own["data"], own["indices"], own["indptr"]), tuple(own["shape"])
                )
                matrix.check_format(full_check=True)
                return matrix
            case name:
                if not own.keys() <= set(fields_of(TYPES[name])):
                    raise ValueError("an unknown field")
                return checked(TYPES[name](**own))

"""The zip file itself: its version, its checksums and its limits."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio import __version__
from svmstudio.data.dataset import DataError
from svmstudio.data.export import replacing
from svmstudio.engine.steps import Progress, Stage

VERSION = 1
PROJECT, MODEL = "SVM Studio project", "SVM Studio model"
_HEADER, _CONTENTS = "format.json", "contents.json"
# Members are written uncompressed, so a file that unpacks to far more than its size is not ours.
_MOST_INFLATION, _ALWAYS_ALLOWED = 10, 20_000_000
_MOST_JSON = 1_000_000_000
_DAMAGED = "The file is damaged, or has been altered."
_BROKEN = zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError

Array = NDArray[Any]


def kind_of(path: Path) -> str | None:
    """Judged by its first bytes, so that even a file that is cut short is known."""
    try:
        with path.open("rb") as file:
            start = file.read(200)
    except OSError:
        start = b""
    named = {".svmproj": PROJECT, ".svmmodel": MODEL}.get(path.suffix.lower())
    found = (
        kind for kind in (PROJECT, MODEL) if start.startswith(b"PK") and kind.encode() in start
    )
    return next(found, named)


def write(path: Path, kind: str, contents: dict[str, Any], arrays: Sequence[Array]) -> Stage[None]:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        header = {"format": kind, "version": VERSION, "written_by": __version__}
        archive.writestr(_HEADER, json.dumps(header))
        for number, array in enumerate(arrays):
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, (1, 0), allow_pickle=False)
            yield Progress(number / len(arrays))
        archive.writestr(_CONTENTS, json.dumps(contents, allow_nan=False, separators=(",", ":")))
        archive.writestr("checksum.txt", _checksum(archive))


def _checksum(archive: zipfile.ZipFile) -> str:
    """Zip checks each member against its own CRC, and this ties those together."""
    members = (
        each for each in archive.infolist() if each.filename != "checksum.txt" and not each.is_dir()
    )
    lines = sorted(f"{each.filename} {each.file_size} {each.CRC}\n" for each in members)
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def read(path: Path, kind: str) -> Stage[tuple[dict[str, Any], list[Array]]]:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as archive:
            sizes = {each.filename: each.file_size for each in archive.infolist()}
            allowed = _ALWAYS_ALLOWED + _MOST_INFLATION * path.stat().st_size
            if (
                sum(sizes.values()) > allowed
                or sizes[_CONTENTS] > _MOST_JSON
                or sizes[_HEADER] > 1000
            ):
                raise DataError(
                    "It unpacks to far more than a real one would, so it was not opened."
                )
            _check_header(json.loads(_member(archive, _HEADER)), kind)
            if _member(archive, "checksum.txt").decode() != _checksum(archive):
                raise DataError(_DAMAGED)
            arrays, count = [], sum(name.endswith(".npy") for name in sizes)
            for number in range(count):
                arrays.append(_array(_member(archive, f"arrays/{number}.npy")))
                yield Progress(number / count)
            return json.loads(_member(archive, _CONTENTS)), arrays
    except DataError:
        raise
    except OSError as error:
        raise DataError(
            _DAMAGED if path.is_file() and error.errno in (22, None) else f"{error.strerror}."
        ) from error
    except _BROKEN as error:
        raise DataError(_DAMAGED) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Never more than it declares, whatever it would unpack to."""
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DataError(_DAMAGED)
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _check_header(header: Any, kind: str) -> None:
    if header["format"] != kind:
        raise DataError(f"It is not an {kind}.")
    if header["version"] > VERSION:
        raise DataError(
            f"It was saved by a newer SVM Studio ({str(header['written_by'])[:20]}). "
            f"Update the app to open it."
        )


def _array(data: bytes) -> Array:
    """Its size comes from the bytes that are there, and not from its header."""
    file = io.BytesIO(data)
    np.lib.format.read_magic(file)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "biuf":
        raise DataError(_DAMAGED)
    cells = np.frombuffer(data, dtype, offset=file.tell()).copy()
    return cells.reshape(shape, order="F" if by_column else "C")

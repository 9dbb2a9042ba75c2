"""Where a table comes from: a file, perhaps gzipped, or pasted text. It is read in blocks."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from svmstudio.data.dataset import DataError
from svmstudio.data.table import MOST_CELLS, LayoutError
from svmstudio.engine.steps import Progress, Stage

MOST_BYTES = 3_000_000_000  # once unpacked
_LONGEST_LINE = 50_000_000
_BLOCK = 1 << 20
_HEAD_LINES, _FEWEST_HEAD_LINES, _HEAD_SIZE = 300, 12, 300_000
_PREAMBLE = re.compile(r"[!#%]|\s*$")
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")
_LINE_LIMIT = f"It has a line of more than {_LONGEST_LINE // 10**6} MB, which is the limit."


@dataclass(frozen=True)
class Source:
    name: str
    path: Path | None = None
    content: bytes = field(default=b"", repr=False)  # if there is no path
    credit: str = ""

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(path.name, path)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                file = stack.enter_context(
                    self.path.open("rb") if self.path else io.BytesIO(self.content)
                )
                packed = file.read(2) == b"\x1f\x8b"
                if not packed and file.seek(0, io.SEEK_END) > MOST_BYTES:
                    raise _too_large(MOST_BYTES)
                file.seek(0)
                yield cast(IO[bytes], stack.enter_context(gzip.open(file)) if packed else file)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError("Its compression is damaged, or the file is cut short.") from error
        except OSError as error:
            raise DataError(f"{error.strerror}.") from error

    def whole(self, most: int) -> Stage[io.BytesIO]:
        """All its bytes, which are counted before any are kept."""
        with self.opened() as file:
            while file.read(_BLOCK):
                if file.tell() > most:
                    raise _too_large(most)
                yield Progress()
            file.seek(0)
            return io.BytesIO(file.read())

    def text(self, encoding: str | None) -> Stage["Text"]:
        """Measures it without keeping it."""
        import charset_normalizer

        size, feeds, returns, evidence = 0, 0, 0, b""
        with self.opened() as file:
            while block := file.read(_BLOCK):
                block += file.readline(_LONGEST_LINE)
                size, feeds = size + len(block), feeds + _count(block, b"\n")
                returns += _bare_returns(block)
                if not evidence and not block.isascii():  # ASCII reads the same in all of them
                    evidence = block[: len(block) - (len(block) % 2 and block.endswith(b"\n"))]
                if size > MOST_BYTES:
                    raise _too_large(MOST_BYTES)
                if feeds + returns > MOST_CELLS:
                    raise DataError(f"It has more than {MOST_CELLS:,} lines, which is the limit.")
                if len(block) > _LONGEST_LINE and not returns:
                    raise DataError(_LINE_LIMIT)
                yield Progress()
        allowed = ["utf_8", "utf_16", "cp1252"]
        match = charset_normalizer.from_bytes(evidence, cp_isolation=allowed, threshold=1).best()
        if not (encoding := encoding or (match.encoding if match else None)):
            raise LayoutError("It is not a table in a known format, or its encoding is unusual.")
        return Text(
            self,
            encoding,
            size,
            feeds + returns * (encoding != "utf_16" or not feeds) + 1,
            returns > 0,
        )


def _count(block: bytes, byte: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == byte[0])) if byte in block else 0


def _bare_returns(block: bytes) -> int:
    if b"\r" not in block:
        return 0
    codes = np.frombuffer(block, np.uint8)
    return int(np.count_nonzero(codes[(codes[:-1] == 13).nonzero()[0] + 1] != 10))


def _too_large(most: int) -> DataError:
    return DataError(f"It is larger than the limit of {most / 1e9:g} GB.")


@dataclass(frozen=True)
class Text:
    source: Source
    encoding: str
    size: int  # in bytes
    lines: int  # about
    bare_returns: bool  # some lines end as on an old Mac

    @contextmanager
    def _opened(self) -> Iterator[IO[str]]:
        encoding = "utf_8_sig" if self.encoding == "utf_8" else self.encoding
        with self.source.opened() as file:
            try:
                yield io.TextIOWrapper(file, encoding)
            except UnicodeError as error:
                raise LayoutError(f"Part of it is not {self.encoding} text.") from error

    @cached_property
    def head(self) -> list[str]:
        """Its first lines, which reach past any comments."""
        lines: list[str] = []
        count = size = 0
        with self._opened() as file:
            while count < _HEAD_LINES and (size < _HEAD_SIZE or count < _FEWEST_HEAD_LINES):
                if len(lines) > 100 * _HEAD_LINES or not (line := file.readline(_LONGEST_LINE)):
                    break
                lines.append(line.replace("\0", ""))
                if not _PREAMBLE.match(line):
                    count, size = count + 1, size + len(line)
        start = "".join(lines[:50])[:5000]
        if not any(line.strip() for line in lines):
            raise DataError("It is empty.")
        if len(_BINARY.findall(start)) > len(start) / 50:
            raise DataError("It is not a table in a known format.")
        return lines

    def blocks(self, size: int, skip: int = 0) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first. None ends inside quotes."""
        for lines, block in self.utf8_blocks(size, skip):
            yield lines.start, self.decoded(block)

    def decoded(self, block: bytes) -> str:
        try:
            return block.decode().replace("\r\n", "\n")
        except UnicodeError as error:
            raise LayoutError(f"Part of it is not {self.encoding} text.") from error

    def utf8_blocks(self, size: int, skip: int) -> Iterator[tuple[range, bytes]]:
        """The same with all their line numbers, and never decoded if they need not be."""
        as_it_is = self.encoding == "utf_8" and not self.bare_returns
        with self.source.opened() if as_it_is else self._opened() as opened:
            file: Any = opened
            raw: Callable[[Any], bytes] = bytes if as_it_is else str.encode
            for _ in range(skip):
                file.readline()
            line = skip + 1
            while block := raw(file.read(size)):
                parts = [block, raw(file.readline(_LONGEST_LINE))]
                quotes = sum(_count(part, b'"') for part in parts)
                while quotes % 2 and len(parts) < 1000 and (more := file.readline(_LONGEST_LINE)):
                    parts.append(raw(more))
                    quotes += parts[-1].count(b'"')
                block = b"".join(parts).removeprefix(codecs.BOM_UTF8)
                block = block.replace(b"\0", b"") if b"\0" in block else block
                lines = range(line, line + _count(block, b"\n") + (not block.endswith(b"\n")))
                yield lines, block
                line = lines.stop

    def progress(self, line: int) -> Progress[None]:
        return Progress(min(line / self.lines, 1.0))

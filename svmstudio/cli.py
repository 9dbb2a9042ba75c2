"""The `svmstudio` command."""

import argparse
import json
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path

from svmstudio import __version__


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] == "inspect":
        return _inspect(arguments[1:])
    parser = argparse.ArgumentParser(
        prog="svmstudio",
        description="Open the SVM Studio window.",
        epilog="svmstudio inspect FILE prints how a file is read.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table to open")
    parser.add_argument("--version", action="version", version=f"SVM Studio {__version__}")
    options = parser.parse_args(arguments)

    from svmstudio.ui.app import launch  # so that --help needs no display

    return launch(options.file)


def _inspect(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="svmstudio inspect",
        description="Print as JSON how a file is read. Notes and problems go to standard error.",
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--target", metavar="NAME_OR_COLUMN_NUMBER", help="columns count from 1")
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="a CLS file, or a table to join"
    )
    options = parser.parse_args(arguments)

    from svmstudio.data.dataset import DataError
    from svmstudio.data.importing import Choices, read
    from svmstudio.data.source import Source
    from svmstudio.data.summary import summary
    from svmstudio.engine.steps import run

    try:
        choices = Choices(labels=options.labels, target=options.target)
        reading = run(read(Source.of(options.file), choices))
        print(json.dumps(summary(reading), indent=1))
    except DataError as error:
        print(f"{options.file.name} could not be read. {error}", file=sys.stderr)
        return 1
    for note in reading.notes:
        print(note.text, file=sys.stderr)
    return 0

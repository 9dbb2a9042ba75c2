"""The `svmstudio` command."""

import argparse
import multiprocessing
from collections.abc import Sequence
from pathlib import Path

from svmstudio import __version__


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="svmstudio", description="Open the SVM Studio window.")
    parser.add_argument("file", nargs="?", type=Path, help="a table of x, y and class")
    parser.add_argument("--version", action="version", version=f"SVM Studio {__version__}")
    options = parser.parse_args(arguments)

    from svmstudio.ui.app import launch  # so that --help needs no display

    return launch(options.file)

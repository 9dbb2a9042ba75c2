"""The `svmstudio` command. Each part imports what it needs, so that --help needs no display."""

import argparse
import gc
import json
import multiprocessing
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from svmstudio import __version__


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in _COMMANDS:
        return _command(arguments[0], arguments[1:])
    parser = argparse.ArgumentParser(
        prog="svmstudio",
        description="Open the SVM Studio window.",
        epilog=f"Without a window: svmstudio {' | '.join(_COMMANDS)}. Each has its own --help.",
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table, model or project to open")
    parser.add_argument("--version", action="version", version=f"SVM Studio {__version__}")
    parser.add_argument(
        "--self-test",
        action="store_true",
        help="try every part of the window, and report any fault",
    )
    options = parser.parse_args(arguments)
    if options.self_test:
        from svmstudio.ui.selftest.tour import self_test

        return self_test()
    gc.disable()  # it would only slow the imports down
    from svmstudio.ui.app import launch

    return launch(options.file)


def _command(name: str, arguments: Sequence[str]) -> int:
    from svmstudio.data.dataset import DataError
    from svmstudio.engine.parameters import SettingError

    command = _COMMANDS[name]
    parser = argparse.ArgumentParser(prog=f"svmstudio {name}", description=command.__doc__)
    try:
        for note in command(parser, arguments):
            print(note, file=sys.stderr)
    except (DataError, SettingError) as error:
        print(" ".join([*getattr(error, "__notes__", ()), str(error)]), file=sys.stderr)
        return 1
    return 0


@contextmanager
def _about(path: Path, failure: str = "could not be read") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        error.add_note(f"{path.name} {failure}.")
        raise


def _inspect(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> Iterable[str]:
    """Print as JSON how a file is read. Notes and problems go to standard error."""
    from svmstudio.data.importing import Choices, read
    from svmstudio.data.source import Source
    from svmstudio.data.summary import summary
    from svmstudio.engine.steps import run

    parser.add_argument("file", type=Path)
    parser.add_argument("--target", metavar="NAME_OR_COLUMN_NUMBER", help="columns count from 1")
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="a CLS file, or a table to join"
    )
    options = parser.parse_args(arguments)
    with _about(options.file):
        reading = run(
            read(Source.of(options.file), Choices(labels=options.labels, target=options.target))
        )
        print(json.dumps(summary(reading), indent=1))
    return [note.text for note in reading.notes]


def _predict(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> Iterable[str]:
    """Print a saved model's predictions as CSV. Scores and notes go to standard error."""
    from svmstudio.data.source import Source
    from svmstudio.engine.steps import run
    from svmstudio.project.predictions import predict, write_predictions, write_rows
    from svmstudio.project.predictor import Predictor
    from svmstudio.project.storage.files import load

    parser.add_argument("model", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write .csv or .xlsx instead"
    )
    options = parser.parse_args(arguments)
    with _about(options.model):
        predictor = run(load(options.model, Predictor))
    with _about(options.table, "could not be predicted"):
        found = run(predict(predictor, Source.of(options.table)))
    if options.output:
        with _about(options.output, "could not be saved"):
            run(write_predictions(found, options.output))
    else:
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        run(write_rows(found, sys.stdout))
    return [*(f"{name}: {text}" for name, text in found.metrics), *found.notes]


def _run(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> Iterable[str]:
    """Run a project's comparisons and selections again, and write its report."""
    from svmstudio.engine.steps import run
    from svmstudio.jobs import cluster, pool
    from svmstudio.project.project import Project, examine, rerun
    from svmstudio.project.storage.files import load
    from svmstudio.ui.app import application
    from svmstudio.ui.figures.report import report_html, write_report

    parser.add_argument("project", type=Path)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=".html or .pdf; by default HTML beside the project",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the work to a Dask cluster")
    options = parser.parse_args(arguments)
    path = options.output or options.project.with_suffix(".html")
    with _about(options.project):
        project = run(load(options.project, Project))
    workers = (
        cluster.connected(options.scheduler) if options.scheduler else nullcontext(pool.spread)
    )
    with workers as spread:
        project = run(rerun(project, spread))
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    with _about(path, "could not be saved"):
        write_report(
            report_html(project, run(examine(project.document)), options.project.stem), path
        )
    return [f"Wrote {path}"]


_COMMANDS = {"inspect": _inspect, "predict": _predict, "run": _run}

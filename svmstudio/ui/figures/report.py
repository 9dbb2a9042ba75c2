"""A project's report: one HTML file with its figures inside, or a PDF."""

import base64
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QFont, QPageSize, QTextDocument
from PySide6.QtWidgets import QWidget

from svmstudio import RESOURCES
from svmstudio.data.export import replacing
from svmstudio.data.source import Source
from svmstudio.data.words import listed
from svmstudio.engine.samples import Goal
from svmstudio.project import findings, methods, shortlist_tables
from svmstudio.project.editor import Editor
from svmstudio.project.findings import Entry, Findings
from svmstudio.project.live import LiveModel
from svmstudio.project.predictions import Predictions
from svmstudio.project.project import Examined, Project
from svmstudio.project.shortlist import Shortlist
from svmstudio.project.study import Run
from svmstudio.ui.charts import figure_for, show_chart
from svmstudio.ui.evaluate.follow_ups import Learning
from svmstudio.ui.evaluate.heat_map import SearchMap
from svmstudio.ui.evaluate.views import Curves, Focus, Matrix, Residuals, View
from svmstudio.ui.explore.canvas import Canvas
from svmstudio.ui.explore.tools import Bench
from svmstudio.ui.features.overview import Overview
from svmstudio.ui.features.pictures import ClassHeatMap
from svmstudio.ui.figures.render import Size, buffer, on_paper, painted, pdf_writer, png
from svmstudio.ui.theme import font

_WIDE, _HALF = Size(165, 105, 192), Size(82, 82, 192)
_MOST_LISTED, _MOST_COLUMNS = 50, 7


@dataclass
class Section:
    title: str
    blocks: list[tuple[str, Any]] = field(default_factory=list)  # each with its kind

    def say(self, *texts: str, kind: str = "text") -> None:
        self.blocks += [(kind, text) for text in texts if text]

    def table(self, found: Findings) -> None:
        """A wide one is cut into several, so that it fits a page."""
        for first in range(1, max(len(found.headings), 2), _MOST_COLUMNS):
            sides = [0, *range(first, min(first + _MOST_COLUMNS, len(found.headings)))]
            part = Findings(
                [found.headings[s] for s in sides], [[row[s] for s in sides] for row in found.rows]
            )
            self.blocks.append(("table", part))

    def pairs(self, lines: list[tuple[str, str]]) -> None:
        self.blocks.append(("pairs", lines))

    def figures(self, caption: str, *plots: QWidget) -> None:
        size = _WIDE if len(plots) == 1 else _HALF
        images = [base64.b64encode(png(painted(plot, size))).decode() for plot in plots]
        self.blocks.append(("figures", (images, size.units.width(), size.units.height(), caption)))


def _data(project: Project) -> Section:
    document, section = project.document, Section("Data")
    data = document.data
    lines = [
        ("Source", document.title),
        (
            "Rows",
            f"{len(data.training_rows):,} for training, {len(data.test_rows):,} for "
            f"testing, {len(data.excluded_rows):,} excluded",
        ),
        (
            "Features",
            f"{data.width:,}, of which {len(data.levels.keys() - set(data.ignored)):,} "
            f"are categories",
        ),
        ("Excluded features", listed((data.features[j] for j in data.ignored), 20)),
        ("Missing values", "Some, which are filled in" if data.has_gaps else "None"),
        ("Target", data.target),
        (
            "Classes",
            listed((f"{data.classes[k]} ({n:,})" for k, n in data.training_counts.items()), 30)
            * (len(data.classes) > 1),
        ),
        ("Grouped by", data.group or ""),
    ]
    section.pairs([line for line in lines if line[1]])
    section.say(document.source.credit if isinstance(document.source, Source) else "", kind="small")
    return section


def _model(project: Project, title: str, found: Examined | str, owner: QWidget) -> Section:
    section = Section(title)
    if isinstance(found, str):
        section.say(f"It could not be fitted. {found}")
        return section
    (scene, score), analysis = found, found.scene.analysis
    results, names = analysis.results, analysis.data.classes
    assert results is not None
    section.say(methods.of_model(analysis, score.folds if score else None), kind="methods")
    section.pairs(
        methods.settings_of(analysis) + [(fact.label, fact.text) for fact in analysis.facts()]
    )
    scores = {
        "Training": results.training,
        "Cross-validated" + ", optimistic" * bool(analysis.spec.hindsight): score and score.score,
        "Test" + ", optimistic" * analysis.spec.saw_tests: results.test,
    }
    details = {
        name: {(None, s.measure): s.headline} | s.details(names) for name, s in scores.items() if s
    }
    rows = [
        [Entry(key[1]), *(Entry(each.get(key, "–")) for each in details.values())]
        for key in details["Training"]
    ]
    section.table(Findings([("", ""), *((name, "") for name in details)], rows))
    live = LiveModel(lambda _: None)
    live.scene = scene
    canvas = Canvas(Bench(Editor(project.document)), live)
    canvas.setParent(owner)
    canvas.show_still()
    section.figures(scene.caption or "The model and its points.", canvas)
    for chart in analysis.model.fit.charts():
        (figure := figure_for(chart)).setParent(owner)
        show_chart(figure, chart, analysis.input_name, alone=True)
        section.figures(f"{chart.title}. {chart.help}", figure.view)
    return section


def _shown(view: Any, focus: Focus, owner: QWidget) -> Any:
    assert isinstance(view, View)
    view.setParent(owner)
    view.show_focus(focus)
    return view


def _run(number: int, run: Run, owner: QWidget) -> Section:
    section, study = Section(f"Comparison {number}: {run.study.name}"), run.study
    section.say(methods.of_run(run), kind="methods")
    if len(run.parts) > 1:
        key = study.headline or study.aim
        section.say(
            f"{findings.PER_CLASS.label if key == 'classes' else findings.phrase(key)} on "
            f"each data set",
            kind="heading",
        )
        section.table(paper := findings.paper_table(run, key))
        section.say(findings.ranks_sentence(paper) * (key != findings.PER_CLASS.key))
    for index, part in enumerate(run.parts):
        section.say(part.name * (len(run.parts) > 1), kind="heading")
        section.say(part.problem, *part.notes())
        if not part.records:
            continue
        positive, best = 1 if len(part.classes) == 2 else None, findings.best_model(run, part)
        section.table(findings.results_table(run, part, positive, None))
        about = (
            f"The positive class is {list(part.classes.values())[-1]}."
            if positive
            else "Rates are averaged over the classes."
        )
        spread = (
            "With 95% intervals."
            if part.splits.pooled
            else "Mean ± standard deviation over the folds."
        )
        section.say(f"{spread} {about * (study.goal == Goal.CLASSIFY)}", kind="small")
        for at, entrant in enumerate(part.entrants):
            section.say(*(f"{entrant.name}: {text}" for _, text in findings.flags(run, part, at)))
            if at != best and part.records[at].complete and part.records[best].complete:
                section.say(findings.difference_sentence(run, part, best, at))
            if tested := run.permutations.get((index, at)):
                doubtful = any(word == "optimistic" for word, _ in findings.flags(run, part, at))
                section.say(findings.permutation_sentence(entrant.name, tested, doubtful))
        focus = Focus(run, index, best, positive)
        if focus.record.trials and study.goal == Goal.CLASSIFY:
            curves = _shown(Curves(), focus, owner)
            section.figures(
                f"ROC and precision-recall curves for {list(part.classes.values())[-1]} "
                f"against the rest.",
                curves.roc,
                curves.recall,
            )
            section.figures(
                f"Confusion matrix of {focus.name}.", _shown(Matrix(), focus, owner).matrix
            )
        elif focus.record.trials:
            plots = _shown(Residuals(), focus, owner)
            section.figures(f"Predictions and residuals of {focus.name}.", plots.fit, plots.errors)
        if index in run.curves:
            section.figures(
                f"Learning curves. The dashed one is {focus.name} on its training rows.",
                _shown(Learning(), focus, owner).chart,
            )
    return section


def _selection(title: str, found: Shortlist, owner: QWidget) -> Section:
    assert found.selection is not None
    section, size = Section(f"Feature selection {title}"), found.selection.curve.size
    section.say(methods.of_selection(found), kind="methods")
    section.table(shortlist_tables.headline(found, None))
    section.say(
        shortlist_tables.score_sentence(found, False),
        shortlist_tables.stability_sentence(found, size),
    )
    columns = shortlist_tables.ranking_columns(found)
    rows = [
        [
            Entry(found.name(j), found.annotation(j)),
            *(Entry(f"{values[j]:.3g}") for values in columns.values()),
        ]
        for j in found.selection.order[: min(size, _MOST_LISTED)].tolist()
    ]
    section.table(Findings([("Feature", ""), *((name, "") for name in columns)], rows))
    section.say(
        "Weights are those of the linear SVM of all the features." * ("Weight" in columns),
        kind="small",
    )
    overview, heat = Overview(), ClassHeatMap()
    for view in (overview, heat):
        view.setParent(owner)
        view.show_list(found, size)
    section.figures(
        "Selection frequency, and the optimistic score by which the size was chosen.",
        overview.bars,
        overview.chart,
    )
    section.figures(heat.caption.text(), heat.view)
    return section


def _tuning(project: Project, owner: QWidget) -> list[Section]:
    if not (project.tuning and (search := project.tuning.search)):
        return []
    section, picture = Section("Search for settings"), SearchMap("Search")
    picture.setParent(owner)
    picture.show_search(search, search, {})
    what = project.tuning.spec.untuned().summary(project.tuning.data.context)
    section.figures(
        f"Mean {findings.phrase(search.aim)} of {what} over {len(search.scores)} folds. "
        f"The best of these is optimistic.",
        picture,
    )
    return [section]


def _predictions(model: str, found: Predictions) -> Section:
    section, shown = Section(f"Predictions for {found.name}"), min(len(found), _MOST_LISTED)
    section.say(
        f"By {model}. " + f"The first {shown} rows are listed." * (shown < len(found)), *found.notes
    )
    if found.metrics:
        section.pairs(found.metrics)
    rows = [
        [Entry(f"{v:.4g}".replace("nan", "") if isinstance(v, float) else str(v)) for v in row]
        for row in islice(found.rows(), shown)
    ]
    section.table(Findings([(name, "") for name in found.columns], rows))
    return section


def report_html(
    project: Project,
    models: list[Examined | str],
    title: str,
    predicted: tuple[str, Predictions] | None = None,
) -> str:
    import jinja2

    owner = QWidget()
    with on_paper(_WIDE.dpi / 96):
        sections = [
            _data(project),
            *(
                _model(project, "Model" + f" {at}" * (len(models) > 1), found, owner)
                for at, found in enumerate(models, 1)
            ),
            *_tuning(project, owner),
            *(_run(number, run, owner) for number, run in enumerate(project.runs, 1)),
            *(_selection(name, found, owner) for name, found in project.shortlists),
            *([_predictions(*predicted)] if predicted else []),
        ]
    owner.deleteLater()
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        (RESOURCES / "report.html").read_text(encoding="utf-8")
    )
    return template.render(
        title=title, sections=sections, date=date.today().isoformat(), versions=methods.versions()
    )


def write_report(html: str, path: Path) -> None:
    """As PDF if the name says so."""
    data = html.encode()
    if path.suffix.lower() == ".pdf":
        with buffer() as out:
            writer, pages = pdf_writer(out, QPageSize(QPageSize.PageSizeId.A4), 18), QTextDocument()
            face = font(12)
            face.setFeature(QFont.Tag("calt"), 0)  # whose glyphs cannot be copied out as text
            pages.setDefaultFont(face)
            pages.setHtml(html)
            pages.setPageSize(QSizeF(writer.width(), writer.height()))
            pages.print_(writer)
        data = bytes(out.data().data())
    with replacing(path) as file:
        file.write(data)

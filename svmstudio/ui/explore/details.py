"""The card below the canvas: a classifier's bias, or the charts that the model offers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QStackedLayout, QToolButton, QWidget

from svmstudio.engine.overlays import Chart
from svmstudio.project.comparison import Comparison
from svmstudio.project.editor import Editor
from svmstudio.ui.charts import figure_for, show_chart
from svmstudio.ui.explore.bias_panel import BiasPanel
from svmstudio.ui.widgets import Card, Figure, label, row


class Details(Card):
    def __init__(self, editor: Editor, models: Comparison) -> None:
        super().__init__()
        self._editor, self._models = editor, models
        self.bias, self._page = BiasPanel(editor, models), QWidget()
        self.figures: list[Figure] = []
        self._titles: list[str] = []
        self._row = row(spacing=14)
        self._page.setLayout(self._row)
        self.placeholder = label(style="muted", wrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bias_tab, self.chart_tab, tabs = QToolButton(), QToolButton(), QButtonGroup(self)
        for tab in (self.bias_tab, self.chart_tab):
            tab.setObjectName("tab")
            tab.setCheckable(True)
            tabs.addButton(tab)
        self.bias_tab.setText("BIAS")
        tabs.buttonClicked.connect(lambda: self.refresh())
        self._stack = QStackedLayout()
        for page in (self.placeholder, self.bias, self._page):
            self._stack.addWidget(page)
        self.body.setContentsMargins(8, 6, 10, 6)
        self.body.setSpacing(2)
        self.body.addLayout(row(self.bias_tab, self.chart_tab, None, self.bias.controls, spacing=2))
        self.body.addLayout(self._stack, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(160)

    def refresh(self) -> None:
        live = self._models.active
        analysis = live.analysis
        if analysis is None or analysis.results is None:
            if analysis is None or not self._editor.in_gesture:  # a slow drag keeps what there is
                unfinished = live.fitting or live.stopped
                when = "when the fit has finished" if unfinished else "once there is a model"
                self.placeholder.setText(f"Scores and charts appear here {when}.")
                self.bias.show_analysis(None)
                self._show(self.placeholder, False, False)
            return
        model = analysis.model
        charts, has_bias = model.fit.charts(), bool(model.rule.dials)
        if (titles := [chart.title for chart in charts]) != self._titles:
            self._titles = titles
            self._rebuild(charts)
            self.chart_tab.setChecked(True)
        if not (charts and has_bias):
            (self.chart_tab if charts else self.bias_tab).setChecked(True)
        on_bias = self.bias_tab.isChecked()
        self._show(self.bias if on_bias else self._page, has_bias, bool(charts))
        self.bias.show_analysis(analysis if on_bias else None)
        for figure, chart in zip(self.figures, [] if on_bias else charts, strict=False):
            show_chart(figure, chart, analysis.input_name, alone=len(charts) == 1)

    def _show(self, page: QWidget, has_bias: bool, has_charts: bool) -> None:
        self._stack.setCurrentWidget(page)
        self.bias_tab.setVisible(has_bias)
        self.chart_tab.setVisible(has_charts)
        self.bias.controls.setVisible(page is self.bias)

    def _rebuild(self, charts: list[Chart]) -> None:
        for figure in self.figures:
            figure.hide()
            figure.deleteLater()
        self.figures = [figure_for(chart) for chart in charts]
        for index, figure in enumerate(self.figures):
            self._row.addWidget(figure, 2 + index)
        self.chart_tab.setText(" AND ".join(self._titles).upper())

"""The public tables that come with the app."""

from dataclasses import dataclass

from svmstudio import RESOURCES
from svmstudio.data.source import Source

_UCI = "UCI Machine Learning Repository, CC BY 4.0"
_SKLEARN = "This copy is from scikit-learn (BSD-3-Clause)."
_MLBENCH = "This copy is from the R package mlbench (GPL-2)."


@dataclass(frozen=True)
class Bundled:
    key: str
    label: str
    about: str
    credit: str
    target: str
    regression: bool = False

    @property
    def source(self) -> Source:
        path = RESOURCES / "tables" / f"{self.key}.csv.gz"
        return Source(self.label, path, credit=f"{self.about} {self.credit}")


BUNDLED = (
    Bundled(
        "iris",
        "Iris",
        "Three species of iris, by the size of their petals and sepals.",
        f"R. A. Fisher, 1936. {_UCI}. {_SKLEARN}",
        "species",
    ),
    Bundled(
        "wine",
        "Wine",
        "Three cultivars, by the chemistry of their wines.",
        f"M. Forina and others; S. Aeberhard. {_UCI}. {_SKLEARN}",
        "class",
    ),
    Bundled(
        "wdbc",
        "Breast cancer",
        "Benign and malignant masses, by the shapes of cell nuclei.",
        f"W. Wolberg, O. Mangasarian, N. Street and W. Street, 1993. {_UCI}. {_SKLEARN}",
        "diagnosis",
    ),
    Bundled(
        "digits",
        "Digits",
        "Handwritten digits, as 8 × 8 pixels.",
        f"E. Alpaydin and C. Kaynak, 1998. {_UCI}. {_SKLEARN}",
        "label",
    ),
    Bundled(
        "diabetes",
        "Diabetes",
        "Regression: how far the disease progressed in a year.",
        f"B. Efron, T. Hastie, I. Johnstone and R. Tibshirani, 2004. {_SKLEARN}",
        "progression",
        regression=True,
    ),
    Bundled(
        "sonar",
        "Sonar",
        "Mines and rocks, by their echoes in 60 frequency bands.",
        f"R. P. Gorman and T. Sejnowski, 1988. {_UCI}. {_MLBENCH}",
        "Class",
    ),
    Bundled(
        "ionosphere",
        "Ionosphere",
        "Radar returns that show structure, and those that do not.",
        f"V. Sigillito, S. Wing, L. Hutton and K. Baker, 1989. {_UCI}. {_MLBENCH}",
        "Class",
    ),
    Bundled(
        "glass",
        "Glass",
        "Six kinds of glass, by refractive index and oxides.",
        f"B. German, 1987. {_UCI}. {_MLBENCH}",
        "Type",
    ),
    Bundled(
        "vehicle",
        "Vehicle",
        "Four vehicles, by their silhouettes.",
        f"P. Mowforth and B. Shepherd, Turing Institute, Glasgow. {_UCI}. {_MLBENCH}",
        "Class",
    ),
    Bundled(
        "golub",
        "Leukaemia",
        "ALL and AML in 38 patients, by the expression of 3,051 genes.",
        "T. R. Golub and others, Science 286, 1999. This copy is from the Bioconductor package "
        "multtest (LGPL), already filtered, logged and standardised by sample.",
        "class",
    ),
)

"""The variants. A new one is a file in this folder and an entry in VARIANTS."""

from svmstudio.engine.variants.base import Variant
from svmstudio.engine.variants.c_svm import C_SVM
from svmstudio.engine.variants.twin import TWIN

VARIANTS: dict[str, Variant] = {variant.key: variant for variant in (C_SVM, TWIN)}

"""The variants. A new one is a file in this folder and an entry in VARIANTS."""

from svmstudio.engine.variants.base import Variant
from svmstudio.engine.variants.baselines import BASELINES
from svmstudio.engine.variants.c_svm import C_SVM
from svmstudio.engine.variants.ls_svm import LS_SVM
from svmstudio.engine.variants.modified import MODIFIED
from svmstudio.engine.variants.nu_svm import NU_SVM
from svmstudio.engine.variants.one_class import ONE_CLASS
from svmstudio.engine.variants.simca import SIMCA
from svmstudio.engine.variants.svr import EPSILON_SVR, NU_SVR
from svmstudio.engine.variants.twin import LS_TWIN, TWIN

_SVMS = (C_SVM, NU_SVM, LS_SVM, MODIFIED, TWIN, LS_TWIN, EPSILON_SVR, NU_SVR, ONE_CLASS)
VARIANTS: dict[str, Variant] = {v.key: v for v in (*_SVMS, *BASELINES, SIMCA)}

"""The engine as scikit-learn estimators.

They use scikit-learn's parameter names, signs and fitted attributes, and do not scale their input.
`kkt_violation_` is the violation that the solver reached; `tol` defaults to 1e-6.
"""

from svmstudio.estimators.classifiers import LSSVC, OVPSVC, SVC, ModifiedSVC, NuSVC, TwinSVC
from svmstudio.estimators.rfe import SVMRFE
from svmstudio.estimators.settings import FromSettings
from svmstudio.estimators.single import SVR, NuSVR, OneClassSVM

__all__ = [
    "LSSVC",
    "OVPSVC",
    "SVC",
    "SVMRFE",
    "SVR",
    "FromSettings",
    "ModifiedSVC",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "TwinSVC",
]

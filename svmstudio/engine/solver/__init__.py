"""The one quadratic programme behind every variant, and its solver."""

from svmstudio.engine.solver.gram import FactorGram, Gram, KernelGram, MatrixGram, gram_of
from svmstudio.engine.solver.problem import TOLERANCE, Outcome, Problem, Solution, Status
from svmstudio.engine.solver.solve import solve

__all__ = [
    "TOLERANCE",
    "FactorGram",
    "Gram",
    "KernelGram",
    "MatrixGram",
    "Outcome",
    "Problem",
    "Solution",
    "Status",
    "gram_of",
    "solve",
]

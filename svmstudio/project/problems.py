"""A failure of background work, in words for the user."""

import logging

from svmstudio.data.dataset import DataError
from svmstudio.engine.parameters import SettingError

log = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    if isinstance(error, SettingError | DataError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Use fewer rows, columns or classes."
    log.error("Background work failed", exc_info=error)
    return f"This could not be computed ({type(error).__name__}: {error}). Your data are safe."

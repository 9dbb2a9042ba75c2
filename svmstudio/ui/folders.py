"""Where the app keeps its own files."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_elsewhere: Path | None = None


def keep_in(folder: Path) -> None:
    """Settings, recovery copies and logs go here from now on, and the user's are left alone."""
    global _elsewhere
    _elsewhere = folder
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


def own_folder(name: str) -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return (_elsewhere or Path(usual)) / name

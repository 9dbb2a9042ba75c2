"""SVM Studio: draw or open points, and watch support vector machines follow."""

from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).parent
# Inside the package once installed, and beside it in a checkout.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES, MANUAL = _HOME / "resources", _HOME / "docs"

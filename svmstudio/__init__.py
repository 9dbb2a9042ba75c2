"""SVM Studio: draw or open points, and watch support vector machines follow."""

from pathlib import Path

__version__ = "0.1.0"

_PACKAGE = Path(__file__).parent
# Inside the package once installed, and beside it in a checkout.
RESOURCES = next(p for p in (_PACKAGE / "resources", _PACKAGE.parent / "resources") if p.is_dir())

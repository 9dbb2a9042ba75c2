"""What every installer says about the app, and where the work is done."""

import platform
import sys
from pathlib import Path

from svmstudio import __version__

NAME, VERSION, IDENTIFIER = "SVM Studio", __version__, "org.svmstudio.SVMStudio"
KINDS = {"svmproj": "SVM Studio project", "svmmodel": "SVM Studio model"}

ROOT = Path(__file__).resolve().parents[1]
HERE, BUILD, DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"
BUNDLE = BUILD / "bundle" / (f"{NAME}.app" if sys.platform == "darwin" else "svmstudio")
PROGRAM = BUNDLE / ("Contents/MacOS/svmstudio" if sys.platform == "darwin" else "svmstudio")
STEM = f"svmstudio-{VERSION}-{platform.machine().lower()}"

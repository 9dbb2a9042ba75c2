"""The entry point of the installed app."""

import os
import sys

from platformdirs import user_cache_path

from svmstudio import __version__
from svmstudio.cli import main

# Before numba is imported, or it would write its cache among the installed files.
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("SVM Studio", False) / __version__))
sys.exit(main())

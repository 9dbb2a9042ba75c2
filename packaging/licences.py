"""Gathers the licence of everything in the bundle. One that has no text stops the build."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from product import HERE

_TEXT = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# For wheels that come without one. The LGPL adds to the GPL, which is the app's own licence.
_OURS = {"pyside6_essentials": "LGPL-3.txt", "shiboken6": "LGPL-3.txt"}


def _of_package(package: metadata.Distribution) -> str:
    files = [
        f for f in package.files or () if f.parts[0].endswith(".dist-info") and _TEXT.search(str(f))
    ]
    paths = [Path(file.locate()) for file in files]
    if ours := _OURS.get(package.name.lower().replace("-", "_")):
        paths = [HERE / "texts" / ours]
    if not paths:
        raise SystemExit(f"{package.name} is in the bundle, but has no licence text.")
    return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)


def _of_system_library(path: str) -> tuple[str, str]:
    owner = subprocess.check_output(
        ["dpkg", "-S", f"*/{Path(path).resolve().name}"], text=True
    ).split(":")[0]
    return owner, Path("/usr/share/doc", owner, "copyright").read_text(encoding="utf-8")


def gather(entries: list[tuple[str, str, str]], folder: Path) -> list[Path]:
    """The entries are PyInstaller's: a name, the file that it comes from, and its kind."""
    sources = {Path(source).resolve() for _, source, _ in entries}
    texts = {
        f"{package.name} {package.version}": _of_package(package)
        for package in metadata.distributions()
        if package.name == "pyinstaller"
        or any(Path(f.locate()).resolve() in sources for f in package.files or ())
    }
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    python = next(path for home in homes if (path := home / "LICENSE.txt").exists())
    texts["Python"] = python.read_text(encoding="utf-8")
    texts["Qt"] = (HERE / "texts" / "LGPL-3.txt").read_text(encoding="utf-8")
    if any("libicu" in path.name for path in sources):
        texts["ICU"] = (HERE / "texts" / "ICU.txt").read_text(encoding="utf-8")
    if sys.platform == "linux":
        system = (
            source
            for _, source, kind in entries
            if kind == "BINARY" and source.startswith(("/lib", "/usr/lib"))
        )
        texts.update(map(_of_system_library, system))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return sorted(folder.iterdir())

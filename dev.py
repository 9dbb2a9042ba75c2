"""Set up whatever is missing, then run, test, check, benchmark or package SVM Studio.

python dev.py run [FILE]
python dev.py test [PYTEST ARGUMENTS]
python dev.py check
python dev.py bench [GROUP ...] [--json]
python dev.py package [--bundle-only] [--test]
python dev.py pictures
"""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# The installer is built from an environment of its own, so that no tool of ours can slip into it.
VENV = ROOT / ("build/venv" if sys.argv[1:2] == ["package"] else ".venv")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
CALLED = ("lines.py", "pairs.py", "path.py")  # by compiled code in other files
EXTRAS = {"run": [], "bench": ["dev", "bench"], "package": ["package"]}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def prepare(*command: str) -> None:
    """Run a set-up step. Its output goes to stderr, which keeps `bench --json` clean."""
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"This failed: {' '.join(command)}")


def missing_system_packages() -> list[str]:
    missing = []
    for line in (ROOT / "packaging" / "debian-libraries.txt").read_text().splitlines():
        if not line.startswith("#"):
            library, package = line.split()
            try:
                ctypes.CDLL(library)
            except OSError:
                missing.append(package)
    if importlib.util.find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages(packages: list[str]) -> None:
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        say(f"Qt may need your system's equivalents of these Debian packages: {names}")
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo:
        offer = f"These system packages are needed: {names}\nInstall them with sudo? [Y/n] "
        if not sys.stdin.isatty() or input(offer).strip().lower() not in ("", "y", "yes"):
            sys.exit(f"Install them, then try again:\n  sudo apt-get install {names}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)  # one broken source need not stop us
    prepare(*apt, "install", "-y", "--no-install-recommends", *packages)


def install_python_packages(extras: list[str]) -> None:
    import tomllib  # after the check of Python's version

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = set(project["dependencies"]).union(
        *(project["optional-dependencies"][extra] for extra in extras)
    )
    record = VENV / "installed.txt"
    installed = set(record.read_text().splitlines()) if record.exists() else set()
    if not wanted <= installed:
        say(f"Installing Python packages into {VENV.relative_to(ROOT)} …")
        prepare(sys.executable, "-m", "venv", str(VENV))
        prepare(PYTHON, "-m", "pip", "install", "--quiet", *sorted(wanted))
        record.write_text("\n".join(sorted(wanted | installed)))


def environment() -> dict[str, str]:
    # numba notices an edit only in the file of the compiled function, not in the functions that
    # it calls, so each state of the sources of those gets a cache of its own.
    engine = ROOT / "svmstudio" / "engine"
    called = [*sorted(engine.glob("kernels/*.py")), *(engine / "solver" / name for name in CALLED)]
    sources = b"".join(path.read_bytes() for path in called)
    cache = VENV / "numba" / hashlib.sha256(sources).hexdigest()[:12]
    return {**os.environ, "PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(cache)}


def main() -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("SVM Studio needs Python 3.11 or later.")
    task, *rest = sys.argv[1:] or [""]
    tasks = {
        "run": [[PYTHON, "-m", "svmstudio", *rest]],
        "test": [[PYTHON, "-m", "pytest", *(rest or ["--numprocesses=auto", "--maxprocesses=4"])]],
        "bench": [[PYTHON, "-m", "benchmarks", *rest]],
        "package": [[PYTHON, "packaging/build.py", *rest]],
        "pictures": [[PYTHON, "packaging/pictures.py"]],
        "check": [
            [PYTHON, "-m", "ruff", "check"],
            [PYTHON, "-m", "ruff", "format", "--check"],
            [PYTHON, "-m", "mypy"],
            [str(BIN / "lint-imports")],
        ],
    }
    if task not in tasks:
        sys.exit(__doc__)
    if sys.platform == "linux":
        packages = missing_system_packages()
        if task == "bench" and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
            packages += [
                p for p, tool in (("xvfb", "Xvfb"), ("xauth", "xauth")) if not shutil.which(tool)
            ]
            tasks[task][0][:0] = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
        if task == "package":
            packages += [
                p
                for p, tool in (("binutils", "strip"), ("xz-utils", "xz"))
                if not shutil.which(tool)
            ]
        install_system_packages(packages)
    install_python_packages(EXTRAS.get(task, ["dev", "cluster"]))
    folder = None if task == "run" else ROOT  # a file to open is named from where the user is
    return max(subprocess.call(command, cwd=folder, env=environment()) for command in tasks[task])


if __name__ == "__main__":
    sys.exit(main())

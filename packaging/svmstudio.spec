# The PyInstaller recipe. build.py runs it.

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

HERE = Path(SPECPATH)
sys.path[:0] = [str(HERE), str(HERE.parent)]

import licences
from product import BUILD, IDENTIFIER, KINDS, NAME, ROOT, VERSION

from svmstudio.project.methods import LIBRARIES

UNUSED_MODULES = [
    *("readline", "tkinter", "curses", "sqlite3", "ssl", "setuptools", "pkg_resources", "pip"),
    *(
        "lib2to3",
        "pydoc_data",
        "_hashlib",
        "_ssl",
        "scipy.signal",
        "sklearn.cluster",
        "sklearn.tree",
        "PySide6.QtNetwork",
        "PySide6.QtUiTools",
        "PySide6.QtDBus",
    ),
    *("distributed", "sklearn.datasets.tests", "numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
]
UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egl|generic|network|tls|xcbgl|wayland-graphics))"
    r"|plugins/imageformats/(?!(lib)?qsvg)"
    r"|q(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3|tvirtualkeyboard)"
    r"|Qt6?(Qml|Quick|Pdf|Network|VirtualKeyboard|Egl)|opengl32sw"
    r"|qtawesome/fonts/(?!phosphor)|sklearn/datasets/(data|descr|images)|pyqtgraph/examples|_fmm_core"
    r"|/tests/|\.(pyi|pxd|pyx|tp|h|c|cpp|lib|a)$"
)
# Of a Linux system's libraries, only those whose names differ between distributions are carried.
CARRIED = re.compile(r"lib(python|ffi|bz2|lzma|expat|mpdec)")


def wanted(entry):
    target, source, kind = entry
    if kind == "BINARY" and sys.platform == "linux" and source.startswith(("/lib", "/usr/lib")):
        return bool(CARRIED.match(Path(target).name))
    return not UNUSED_FILES.search(Path(target).as_posix())


found = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "svmstudio/resources"),
        (str(ROOT / "docs" / "*.md"), "svmstudio/docs"),
        *(each for library in LIBRARIES for each in copy_metadata(library)),
    ],
    excludes=UNUSED_MODULES,
    module_collection_mode={"svmstudio.engine": "pyz+py"},  # numba caches only beside a source
)
binaries = list(filter(wanted, found.binaries))
kept = {target for target, _, _ in binaries}
datas = [
    e
    for e in found.datas
    if wanted(e)
    and (e[2] != "SYMLINK" or Path(e[1]).as_posix() in kept or sys.platform == "darwin")
]
for path in licences.gather([*found.pure, *binaries], BUILD / "licences"):
    datas.append((f"svmstudio/resources/licences/{path.name}", str(path), "DATA"))

# On Windows a program has a console or has none, so the command line gets one of its own.
programs = {"svmstudio": sys.platform != "darwin"} | (
    {NAME: False} if sys.platform == "win32" else {}
)
modules = PYZ(found.pure)
icon = {"win32": str(BUILD / "svmstudio.ico"), "darwin": str(BUILD / "svmstudio.icns")}.get(
    sys.platform
)
folder = COLLECT(
    *(
        EXE(
            modules,
            found.scripts,
            exclude_binaries=True,
            name=name,
            console=console,
            icon=icon,
            upx=False,
        )
        for name, console in programs.items()
    ),
    binaries,
    datas,
    name="svmstudio",
    upx=False,
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon,
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                *(
                    {
                        "CFBundleTypeName": title,
                        "CFBundleTypeExtensions": [suffix],
                        "CFBundleTypeRole": "Editor",
                        "LSHandlerRank": "Owner",
                    }
                    for suffix, title in KINDS.items()
                ),
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeExtensions": ["csv", "tsv", "xlsx", "arff", "gct"],
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                },
            ],
        },
    )

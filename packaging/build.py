"""Builds the bundle, and from it the installer for this system, into dist/."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from product import BUILD, BUNDLE, DIST, HERE, NAME, PROGRAM, ROOT, STEM, VERSION
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QImageReader

ICON = ROOT / "resources" / "icons" / "svmstudio.svg"


def call(*command: object, **options: object) -> None:
    subprocess.run([str(part) for part in command], check=True, **options)


def draw_icon(path: Path, side: int) -> None:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(path)):
        sys.exit(f"{path.name} could not be drawn.")


def megabytes(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) / 1e6


def bundle() -> None:
    draw_icon(BUILD / "svmstudio.ico", 256)
    draw_icon(BUILD / "svmstudio.icns", 512)
    options = (
        "--noconfirm",
        "--log-level=WARN",
        "--distpath",
        BUNDLE.parent,
        "--workpath",
        BUILD / "work",
    )
    call(sys.executable, "-m", "PyInstaller", *options, HERE / "svmstudio.spec")
    if sys.platform == "linux":  # those in *.libs were patched by their makers, and would break
        libraries = [
            p for p in BUNDLE.rglob("*.so*") if not p.is_symlink() and p.parent.suffix != ".libs"
        ]
        call("strip", "--strip-unneeded", *libraries)
    print(f"{BUNDLE.relative_to(ROOT)}: {megabytes(BUNDLE):.0f} MB")


def debian() -> list[Path]:
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(BUNDLE, root / "usr/lib/svmstudio", symlinks=True)
    for source, target in {
        HERE / "linux/svmstudio.desktop": "applications/svmstudio.desktop",
        HERE / "linux/svmstudio.xml": "mime/packages/svmstudio.xml",
        HERE / "linux/copyright": "doc/svmstudio/copyright",
        ICON: "icons/hicolor/scalable/apps/svmstudio.svg",
    }.items():
        (path := root / "usr/share" / target).parent.mkdir(parents=True)
        shutil.copyfile(source, path)
    draw_icon(root / "usr/share/icons/hicolor/256x256/apps/svmstudio.png", 256)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/svmstudio").symlink_to("../lib/svmstudio/svmstudio")
    lines = (HERE / "debian-libraries.txt").read_text().splitlines()
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = Template((HERE / "linux/control").read_text()).substitute(
        version=VERSION,
        architecture=architecture,
        size=round(1000 * megabytes(root) / 1.024),
        libc=platform.libc_ver()[1],
        libraries=", ".join(line.split()[1] for line in lines if not line.startswith("#")),
    )
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(control)
    call("chmod", "-R", "u=rwX,go=rX", root)
    package, archive = (
        DIST / f"svmstudio_{VERSION}_{architecture}.deb",
        DIST / f"{STEM}-linux.tar.xz",
    )
    call(
        "dpkg-deb",
        "--root-owner-group",
        "-Zxz",
        "--build",
        root,
        package,
        stdout=subprocess.DEVNULL,
    )
    call(
        "tar",
        "-cJf",
        archive,
        "--owner=0",
        "--group=0",
        "-C",
        root / "usr/lib",
        "svmstudio",
        env=os.environ | {"XZ_OPT": "-T0"},
    )
    return [package, archive]


def windows(folder: Path = BUNDLE) -> list[Path]:
    setup = DIST / f"{STEM}-setup.exe"
    values = {"VERSION": VERSION, "BUNDLE": folder, "ICON": BUILD / "svmstudio.ico", "OUT": setup}
    makensis = shutil.which("makensis") or Path(
        os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis"
    )
    call(
        makensis,
        "-V2",
        "-WX",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "windows" / "installer.nsi",
    )
    return [setup]


def macos() -> list[Path]:
    root, image = BUILD / "dmg", DIST / f"{STEM}.dmg"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(BUNDLE, root / BUNDLE.name, symlinks=True)
    (root / "Applications").symlink_to("/Applications")
    call("hdiutil", "create", "-ov", "-volname", NAME, "-format", "ULMO", "-srcfolder", root, image)
    return [image]


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py package", description=__doc__)
    parser.add_argument("--bundle-only", action="store_true", help="stop before the installer")
    parser.add_argument("--test", action="store_true", help="run the bundle's self-test, offscreen")
    options = parser.parse_args()
    QGuiApplication(["package", "-platform", "offscreen"])
    bundle()
    if options.test:
        plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        own = {"QT_QPA_PLATFORM": "offscreen", "NUMBA_CACHE_DIR": str(BUILD / "numba")}
        call(PROGRAM, "--self-test", env=plain | own, cwd=BUILD)
    if not options.bundle_only:
        DIST.mkdir(exist_ok=True)
        for path in {"linux": debian, "win32": windows, "darwin": macos}[sys.platform]():
            print(f"{path.relative_to(ROOT)}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

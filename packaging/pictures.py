"""Takes the README's animation and screenshots from the real window."""

import io
import math
import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from svmstudio.jobs import pool
from svmstudio.ui.app import application
from svmstudio.ui.figures.render import buffer
from svmstudio.ui.folders import keep_in
from svmstudio.ui.selftest.driver import LEFT, PLAIN, Driver, Mouse, wait_until
from svmstudio.ui.window import MainWindow

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def grabbed(user: Driver) -> Image.Image:
    with buffer() as held:
        user.window.grab().save(held, "BMP")
        return Image.open(io.BytesIO(held.data().data())).convert("RGB")


def animation(user: Driver) -> None:
    frames, lengths = [], []

    def frame(milliseconds: int = 70) -> None:
        wait_until(lambda: user.live.current and user.explore.up_to_date)
        frames.append(grabbed(user).resize((960, 540), Image.Resampling.LANCZOS))
        lengths.append(milliseconds)

    def rest() -> None:
        user.settle()
        frame(1100)

    def drag(mouse: Mouse, path: list[QPointF]) -> None:
        mouse.press(path[0])
        for point in path[1:]:
            mouse.move(point)
            frame()
        mouse.release(path[-1])
        rest()

    user.set("C", 30)
    rest()
    user.tool("Spray")
    drag(user.mouse(), [user.pixel(1.9 + 0.8 * math.sin(k / 7), 1.6 - k / 6) for k in range(16)])
    user.tool("Add")
    strip = user.explore.details.bias.strip.viewport()
    middle = QPointF(strip.rect().center())
    drag(Mouse(strip), [middle + QPointF(60 * math.sin(k * math.pi / 8), 0) for k in range(17)])
    user.window.commands["undo"].trigger()
    user.press(user.explore.model.pin)
    user.choose("variant", "Twin SVM")
    rest()
    colours = frames[len(frames) // 2].quantize(200)
    first, *others = (each.quantize(palette=colours, dither=Image.Dither.NONE) for each in frames)
    first.save(
        FOLDER / "explore.gif", save_all=True, append_images=others, duration=lengths, loop=0
    )


def screenshot(user: Driver, name: str) -> None:
    user.settle()
    QTest.qWait(300)
    grabbed(user).quantize(256, dither=Image.Dither.NONE).save(
        FOLDER / f"{name}.png", optimize=True
    )


def workspaces(user: Driver) -> None:
    user.table("Sonar")
    page = user.go("Evaluate")
    tree = page.setup.models
    for item in tree.lines:
        if item.text(0).startswith("RBF LS-SVM"):
            corner = tree.visualItemRect(item).topLeft()
            QTest.mouseClick(tree.viewport(), LEFT, PLAIN, corner + QPoint(32, 8))
    QTest.qWait(100)
    user.press(page.run)
    screenshot(user, "evaluate")
    user.go("Explore")
    user.table("Leukaemia")
    page = user.go("Features")
    user.pick(page.form.control("preset").box, "Quick: 50")
    user.press(page.run)
    screenshot(user, "features")


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    FOLDER.mkdir(exist_ok=True)
    for scene in (animation, workspaces):
        with tempfile.TemporaryDirectory() as folder:
            keep_in(Path(folder))
            user = Driver(MainWindow())
            user.settle()
            scene(user)
            user.close()
    pool.shut_down()


if __name__ == "__main__":
    main()

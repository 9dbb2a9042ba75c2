"""The licence texts that an installer gathered, or else those that come with the source."""

from svmstudio import RESOURCES


def licences() -> dict[str, str]:
    """By the name of what they cover, with the app's own first."""
    paths = sorted(
        (RESOURCES / "licences").glob("*.txt"),
        key=lambda path: (path.stem != "SVM Studio", path.stem.lower()),
    )
    return {path.stem: path.read_text(encoding="utf-8", errors="replace") for path in paths}

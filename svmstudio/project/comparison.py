"""The document's models, side by side, each following it live."""

from collections.abc import Callable
from functools import partial

from svmstudio.data.dataset import Dataset
from svmstudio.jobs.lane import Post
from svmstudio.project.document import MOST_MODELS, Document
from svmstudio.project.live import Change, LiveModel

_NOTHING = Dataset()


class Comparison:
    def __init__(self, post: Post) -> None:
        self.listeners: list[Callable[[int, Change], None]] = []
        self.slots = [LiveModel(post) for _ in range(MOST_MODELS)]
        self.shown, self.active = self.slots[:1], self.slots[0]
        for index, live in enumerate(self.slots):
            live.listeners.append(partial(self._tell, index))

    @property
    def idle(self) -> bool:
        return all(live.idle for live in self.slots)

    @property
    def fraction(self) -> float | None:
        """The progress of the slowest slow fit, or else of a slow cross-validation."""
        for each in ([m.fraction for m in self.shown], [m.score_fraction for m in self.shown]):
            if going := [fraction for fraction in each if fraction is not None]:
                return min(going)
        return None

    def follow(self, document: Document, gesture: bool) -> None:
        self.shown, self.active = self.slots[: len(document.models)], self.slots[document.active]
        for live, spec in zip(self.slots, document.models, strict=False):
            live.follow(document.data, spec, gesture)
            live.look_as(document.view)
        for live in self.slots[len(document.models) :]:
            if live.scene is not None or live.fitting:
                live.follow(_NOTHING, document.model, gesture=False)

    def stop(self) -> None:
        for live in self.shown:
            live.stop()

    def resume(self) -> None:
        for live in self.shown:
            if live.stopped:
                live.refit()

    def close(self) -> None:
        for live in self.slots:
            live.close()

    def _tell(self, index: int, change: Change) -> None:
        for listener in self.listeners:
            listener(index, change)

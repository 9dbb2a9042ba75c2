from svmstudio.data.importing import Choices, read
from svmstudio.data.source import Source
from svmstudio.data.summary import summary
from svmstudio.engine.steps import run


def source_of(content):
    if isinstance(content, str | bytes):
        return Source("table", content=content.encode() if isinstance(content, str) else content)
    return Source.of(content)


def reading(content, **choices):
    return run(read(source_of(content), Choices(**choices)))


def report(content, **choices):
    return summary(reading(content, **choices))


def labels(data):
    return [data.classes[k] for k in data.y]


def notes(found):
    return " ".join(note.text for note in found.notes)

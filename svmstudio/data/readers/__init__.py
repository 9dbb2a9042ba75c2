"""One reader for each format. A file is known by its content, never by its name."""

from dataclasses import replace

from svmstudio.data.dataset import DataError
from svmstudio.data.readers import arff, delimited, libsvm, matlab, sheets
from svmstudio.data.source import Source
from svmstudio.data.table import Layout, Table
from svmstudio.engine.steps import Stage

_BINARY = sheets, matlab
_TEXT = arff, libsvm, delimited


def read_table(source: Source, layout: Layout) -> Stage[Table]:
    with source.opened() as file:
        start = file.read(128)
    for binary in _BINARY:
        if start.startswith(binary.SIGNATURES):
            table: Table = yield from binary.read(source, layout)
            break
    else:
        text = yield from source.text(layout.encoding)
        reader = next(reader for reader in _TEXT if reader.recognises(text.head))
        table = yield from reader.read(text, layout)
        table = replace(table, layout=replace(table.layout, encoding=text.encoding))
    if not len(table):
        raise DataError("It has no rows of data.")
    return table.compacted()

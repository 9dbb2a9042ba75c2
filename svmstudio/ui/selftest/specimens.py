"""One small table, written in each format that has a reader."""

import gzip
from pathlib import Path

import numpy as np
import xlsxwriter
from scipy.io import savemat

ROWS, FEATURES = 40, 4
_NAMES = ["café", "b", "c", "d"]


def write_all(folder: Path) -> list[Path]:
    """The first is a plain CSV. Only the first feature tells the two classes apart."""
    y = np.arange(ROWS) % 2
    x = (np.random.default_rng(0).normal(size=(ROWS, FEATURES)) + np.outer(y, [5, 0, 0, 0])).round(
        3
    )
    classes, cells = [["well", "ill"][k] for k in y], x.astype(str).tolist()
    samples = [f"s{i}" for i in range(ROWS)]
    rows = [[*_NAMES, "class"], *([*line, k] for line, k in zip(cells, classes, strict=True))]
    genes = [[name, *line] for name, line in zip(_NAMES, x.T.astype(str).tolist(), strict=True)]

    def joined(mark: str, lines: list[list[str]]) -> str:
        return "".join(mark.join(line) + "\n" for line in lines)

    attributes = "".join(f"@attribute {name} numeric\n" for name in _NAMES)
    pairs = [
        [str(k), *(f"{j}:{v}" for j, v in enumerate(line, 1))]
        for line, k in zip(cells, y, strict=True)
    ]
    contents = {
        "plain.csv": joined(",", rows).encode(),
        "semicolons.csv": joined(";", rows).replace(".", ",").encode("cp1252"),
        "unicode.txt": joined("\t", rows).encode("utf-16"),
        "packed.csv.gz": gzip.compress(joined(",", rows).encode()),
        "orange.tab": joined(
            "\t", [rows[0], [*"cccc", "d"], ["", "", "", "", "class"], *rows[1:]]
        ).encode(),
        "weka.arff": (
            f"@relation r\n{attributes}@attribute class "
            f"{{well,ill}}\n@data\n{joined(',', rows[1:])}"
        ).encode(),
        "sparse.libsvm": joined(" ", pairs).encode(),
        "genes.gct": joined(
            "\t",
            [
                ["#1.2"],
                [str(FEATURES), str(ROWS)],
                ["Name", "Description", *samples],
                *([g[0], "na", *g[1:]] for g in genes),
            ],
        ).encode(),
        "series_matrix.txt": joined(
            "\t",
            [
                ["!Series_title", '"A series"'],
                ["!Sample_geo_accession", *samples],
                ["!Sample_characteristics_ch1", *(f'"disease state: {k}"' for k in classes)],
                ["!series_matrix_table_begin"],
                ["ID_REF", *samples],
                *genes,
                ["!series_matrix_table_end"],
            ],
        ).encode(),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    (folder / "genes.cls").write_text(f"{ROWS} 2 1\n# well ill\n{' '.join(y.astype(str))}\n")
    savemat(folder / "matlab.mat", {"X": x, "y": y[:, None]})
    with xlsxwriter.Workbook(folder / "sheet.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(rows):
            sheet.write_row(number, 0, line)
    return [folder / name for name in (*contents, "matlab.mat", "sheet.xlsx")]

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn import datasets

from svmstudio.cli import main
from svmstudio.data.bundled import BUNDLED
from svmstudio.data.dataset import DataError
from svmstudio.data.table import Layout
from tests.data.reading import labels, notes, reading, report

X = np.random.default_rng(0).normal(size=(6, 40)).round(3)
CLASSES = ["ALL", "ALL", "AML", "ALL", "AML", "AML"]
GENES = ["TP53", "TP53", *(f"GENE{chr(65 + j % 26)}{j}" for j in range(38))]
NAMES = [f"P{i}" for i in range(6)]


def lines(*rows, sep=","):
    return "".join(sep.join(map(str, row)) + "\n" for row in rows)


def by_gene(*more):
    return [[gene, *more, *X[:, j]] for j, gene in enumerate(GENES)]


IN_ROWS = {
    "class row": lines(["gene", *NAMES], ["class", *CLASSES], *by_gene()),
    "class row last": lines(["", *NAMES], *by_gene(), ["class", *CLASSES]),
    "numeric class row": lines(["", *NAMES], ["label", 0, 0, 1, 0, 1, 1], *by_gene()),
    "classes as header": lines(["gene", *CLASSES], *by_gene()),
    "sample names": lines(["Symbol", *(f"{k}_{i}" for i, k in enumerate(CLASSES))], *by_gene()),
    "gct 1.3": lines(
        ["#1.3"],
        [40, 6, 1, 1],
        ["id", "about", *NAMES],
        ["kind", "na", *CLASSES],
        *by_gene("x"),
        sep="\t",
    ),
    "geo": lines(
        ["!Series_title", '"A, B"'],
        ["!Sample_characteristics_ch1", *(f'"age: {30 + i}"' for i in range(6))],
        ["!Sample_characteristics_ch1", *(f'"disease state: {k}"' for k in CLASSES)],
        ["!series_matrix_table_begin"],
        ['"ID_REF"', *NAMES],
        *by_gene(),
        ["!series_matrix_table_end"],
        sep="\t",
    ),
}


@pytest.mark.parametrize("content", IN_ROWS.values(), ids=IN_ROWS)
def test_genes_in_rows(content):
    data = reading(content).result.data
    assert np.array_equal(data.x, X)
    assert data.y.tolist() == [k == "AML" for k in CLASSES]
    assert data.features[:3] == ("TP53", "TP53 (2)", "GENEA0")


def test_labels_are_joined_by_name_and_annotations_kept(tmp_path):
    (path := tmp_path / "labels.csv").write_text(
        lines(["sample", "age", "group"], *([f"p{i}", 30 + i, CLASSES[i]] for i in (5, 3, 1, 0, 2)))
    )
    found = reading(lines(["name", "about", *NAMES], *by_gene("kinase")), labels=path)
    data = found.result.data
    assert np.array_equal(data.x, X[[0, 1, 2, 3, 5]])
    assert labels(data) == ["ALL", "ALL", "AML", "ALL", "AML"]
    assert data.annotations["about"][7] == "kinase"
    assert "having no “group”: sample 5" in notes(found)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "sample,class\nQ1,a\nQ2,b\nQ3,a\nQ4,b\nQ5,a\nQ6,b",
            "none of its columns has the samples' names",
        ),
        ("sample,class\nP0,a\nP1,b\nP2,a\nP3,b\nP1,a", "lists “P1” twice"),
        ("5 2 1\n# a b\n0 0 1 1 1", "5 rows for 6 samples"),
    ],
)
def test_labels_that_do_not_match_are_refused(tmp_path, text, message):
    (path := tmp_path / "labels").write_text(text)
    with pytest.raises(DataError, match=message):
        report(lines(["gene", *NAMES], *by_gene()), labels=path)


def test_a_gct_file_finds_its_cls_file(tmp_path):
    gct = lines(["#1.2"], [40, 6], ["Name", "Description", *NAMES], *by_gene("na"), sep="\t")
    (path := tmp_path / "trial.gct.gz").write_bytes(gzip.compress(gct.encode()))
    (tmp_path / "trial.cls").write_text("6 2 1\n# ALL AML\n0 0 1 0 1 1\n")
    found = reading(path)
    assert found.certain
    assert labels(found.result.data) == CLASSES


def test_a_long_table_of_compounds_is_not_turned():
    x = np.random.default_rng(0).normal(size=(900, 7)).round(3)
    text = lines(
        ["compound", *(f"d{j}" for j in range(6)), "LC50"], *([f"C{i}", *x[i]] for i in range(900))
    )
    assert np.array_equal(reading(text).result.data.response, x[:, -1])


def workbook(fill):
    book, file = openpyxl.Workbook(), io.BytesIO()
    fill(book)
    book.save(file)
    return file.getvalue()


def test_a_workbook_with_notes_an_offset_table_and_merged_classes():
    def fill(book):
        book.active.append(["Read me first"])
        for name, scale in (("Small", 2), ("Data", 1)):
            sheet = book.create_sheet(name)
            table = [["class", "a", "b"], *([None, *(scale * X[i, :2])] for i in range(6 // scale))]
            for r, row in enumerate(table, 3):
                for c, value in enumerate(row, 2):
                    sheet.cell(r, c, value)
            sheet["B4"], sheet["B6"] = "ill", "well"
            sheet.merge_cells("B4:B5")
        sheet.merge_cells("B6:B9")

    data = reading(content := workbook(fill)).result.data
    assert np.array_equal(data.x, X[:, :2])
    assert labels(data) == ["ill"] * 2 + ["well"] * 4
    assert np.array_equal(
        reading(content, layout=Layout(sheet="Small")).result.data.x, 2 * X[:3, :2]
    )


def test_a_sheet_with_a_cell_in_a_far_corner_is_refused():
    def fill(book):
        book.active["A1"] = book.active["XFD1000000"] = 1

    with pytest.raises(DataError, match="limit"):
        reading(workbook(fill))


def test_opendocument():
    def cell(value):
        kind = f'"float" office:value="{value}"' if not isinstance(value, str) else '"string"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    table = [["a", "b", "class"], *([*X[i, :2], CLASSES[i]] for i in range(6))]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    data = reading(file.getvalue()).result.data
    assert (data.x.tolist(), labels(data)) == (X[:, :2].tolist(), CLASSES)


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "Y": np.array(CLASSES, object)},
        {"fea": sparse.csc_array(X), "gnd": np.array(CLASSES)},
        {"set": {"data": X.T, "labels": np.array(CLASSES, object)}},
    ],
)
def test_matlab(variables):
    savemat(file := io.BytesIO(), variables, do_compression=True)
    data = reading(file.getvalue()).result.data
    assert (data.x.tolist(), labels(data)) == (X.tolist(), CLASSES)


def test_large_sparse_files_stay_sparse():
    x = sparse.random_array((400, 30_000), density=0.001, format="csr", rng=0)
    y = np.arange(400) % 2
    datasets.dump_svmlight_file(x, y, libsvm := io.BytesIO(), zero_based=False)
    head = "".join(f"@attribute w{j} numeric\n" for j in range(30_000))
    rows = (
        [*(f"{j} {v}" for j, v in zip(row.indices, row.data, strict=True)), *["30000 spam"] * k]
        for row, k in zip(x, y, strict=True)
    )
    arff = f"@relation r\n{head}@attribute class {{ham,spam}}\n@data\n"
    for content in (libsvm.getvalue(), arff + "".join(f"{{{', '.join(row)}}}\n" for row in rows)):
        data = reading(content).result.data
        assert sparse.issparse(data.x)
        assert abs(data.x - x[:, : data.x.shape[1]]).max() < 1e-15
        assert data.y.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("key", "shape", "classes"),
    [
        ("iris", (150, 4), 3),
        ("wine", (178, 13), 3),
        ("wdbc", (569, 30), 2),
        ("digits", (1797, 64), 10),
        ("diabetes", (442, 10), 1),
        ("sonar", (208, 60), 2),
        ("ionosphere", (351, 34), 2),
        ("glass", (214, 9), 6),
        ("vehicle", (846, 18), 4),
        ("golub", (38, 3051), 2),
    ],
)
def test_bundled_tables(key, shape, classes):
    table = next(each for each in BUNDLED if each.key == key)
    data = reading(table.source.path, target=table.target).result.data
    assert (data.x.shape, len(data.classes), data.has_gaps) == (shape, classes, False)


def test_inspect(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("id,Age,Thal,AHD\n4,50,a,No\n2,,b,Yes\n9,60,NA,No\n")
    assert main(["inspect", str(path), "--target", "4"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "rows": 3,
        "target": "AHD",
        "classes": {"No": 2, "Yes": 1},
        "ignored": ["id"],
        "features": [
            {"name": "Age", "type": "number", "missing": 1, "mean": 55},
            {"name": "Thal", "type": "category", "missing": 1},
        ],
    }
    assert main(["inspect", str(path), "--target", "weight"]) == 1
    assert "no column “weight”" in capsys.readouterr().err

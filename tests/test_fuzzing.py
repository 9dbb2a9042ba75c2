"""Files altered at random: each gives data or a message. `--mutations 5000` is the long run."""

import gzip
import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from svmstudio.data.dataset import DataError
from svmstudio.data.source import Source
from svmstudio.data.summary import summary
from svmstudio.engine.steps import run
from svmstudio.project.predictions import predict
from svmstudio.project.predictor import Predictor
from svmstudio.project.project import Project
from svmstudio.project.storage import archive
from svmstudio.project.storage.files import load
from tests.data.reading import reading

FIXTURES = Path(__file__).parent / "fixtures"
SCRAPS = [
    *(b"", b"\n", b"\r", b"\t", b",", b";", b" ", b'"', b"'", b"\0", b"\xff\xfe", b":", b"#", b"?"),
    *(b"{", b"}", b"@data", b"%", b"-1", b"0", b"1e999", b"nan", b"-inf", b"9" * 25, b"1e-320"),
    *("é٣²".encode(), b"\\", b"qid:1", b"\n\n", b"1,5", b"2020-01-31", b"1e200"),
]


def originals():
    x = np.random.default_rng(0).normal(size=(12, 3)).round(2)
    frame = pd.DataFrame(x, columns=[*"abc"]).assign(site=[*"pqr"] * 4, outcome=["ill", "well"] * 6)
    genes = frame[[*"abc"]].T.set_axis([f"{k}_{i}" for i, k in enumerate(frame.outcome)], axis=1)
    frame.to_excel(book := io.BytesIO(), index=False)
    savemat(matrix := io.BytesIO(), {"X": x, "y": np.arange(12)[:, None] % 2})
    heads = "".join(f"@attribute {name} real\n" for name in "abc")
    heads = f"@relation r\n{heads}@attribute site {{p,q,r}}\n@attribute class {{ill,well}}\n@data\n"
    texts = {
        "csv": frame.to_csv(index=False),
        "semicolons": frame.to_csv(sep=";", decimal=",", quoting=2),
        "spaces": frame.to_string(index=False, header=False),
        "arff": heads + frame.to_csv(index=False, header=False),
        "sparse arff": heads + "{0 1.5, 3 q, 4 well}\n{1 2, 2 -1}\n" * 4,
        "libsvm": "".join(f"{(-1) ** i} 1:{a} {3 + i}:{b}\n" for i, (a, b, _) in enumerate(x)),
        "gct": "#1.2\n3\t12\n"
        + genes.assign(Description="g")[["Description", *genes]].to_csv(
            sep="\t", index_label="Name"
        ),
        "geo": '!Series_title\t"t"\n!Sample_characteristics_ch1'
        + "".join(f'\t"state: {k}"' for k in frame.outcome)
        + "\n!series_matrix_table_begin\n"
        + genes.to_csv(sep="\t", index_label="ID_REF")
        + "!series_matrix_table_end\n",
        "orange": "a\tb\ty\nc\tc\td\n\t\tclass\n"
        + frame[["a", "b", "outcome"]].to_csv(sep="\t", index=False, header=False),
    }
    return {name: text.encode() for name, text in texts.items()} | {
        "utf-16": texts["csv"].encode("utf-16"),
        "gzip": gzip.compress(texts["csv"].encode()),
        "xlsx": book.getvalue(),
        "matlab": matrix.getvalue(),
    }


ORIGINALS = originals()


def altered(content, random):
    if content.startswith(b"PK") and random.random() < 0.7:  # within one member of a sound zip
        with (
            zipfile.ZipFile(io.BytesIO(content)) as old,
            zipfile.ZipFile(out := io.BytesIO(), "w") as new,
        ):
            chosen = random.choice(old.namelist())
            for name in old.namelist():
                new.writestr(
                    name, altered(old.read(name), random) if name == chosen else old.read(name)
                )
        return out.getvalue()
    for _ in range(random.integers(1, 4)):
        start, scrap = random.integers(len(content) + 1), SCRAPS[random.integers(len(SCRAPS))]
        stop, words = start + random.choice([0, 1, 5, 60]), [*re.finditer(rb"[\w.-]+", content)]
        match random.integers(6):
            case 0:
                stop = len(content)
            case 1:
                scrap, stop = random.bytes(1), start + 1
            case 2:
                scrap = content[start:stop] * 2
            case 3 | 4 if words:
                start, stop = words[random.integers(len(words))].span()
        content = content[:start] + scrap + content[stop:]
    return content


def try_each(request, attempt, share=1):
    """Returns how many were read."""
    refusals, count = [], int(share * request.config.getoption("--mutations"))
    for seed in range(count):
        try:
            attempt(np.random.default_rng(seed))
        except DataError as error:
            refusals.append(str(error))
    assert refusals
    assert all(len(text.split()) > 2 and text.rstrip()[-1] in ".?" for text in refusals)
    return count - len(refusals)


@pytest.mark.parametrize("kind", ORIGINALS)
def test_an_altered_table(request, kind):
    def attempt(random):
        found = reading(altered(ORIGINALS[kind], random))
        assert json.loads(json.dumps(summary(found), allow_nan=False))["rows"] > 0

    assert summary(reading(ORIGINALS[kind]))["rows"] >= 8
    try_each(request, attempt, 0.04 if kind == "matlab" else 1)  # each starts a process


@pytest.mark.parametrize(("suffix", "cls"), [("svmproj", Project), ("svmmodel", Predictor)])
def test_an_altered_project_or_model(request, tmp_path, suffix, cls):
    content, path = (FIXTURES / f"version-1.{suffix}").read_bytes(), tmp_path / f"altered.{suffix}"

    def attempt(random):
        path.write_bytes(altered(content, random))
        assert isinstance(run(load(path, cls)), cls)

    try_each(request, attempt)


def test_a_model_that_another_program_wrote_wrongly(request, tmp_path):
    """Its checksums hold, so only the checks of its contents stand in the way."""
    contents, arrays = run(archive.read(FIXTURES / "version-1.svmmodel", archive.MODEL))
    values = None, -1, 0, 1.5, "x", [], {"map": []}

    def attempt(random):
        own, others = json.loads(json.dumps(contents)), list(arrays)
        if random.random() < 0.5:
            part, number = random.choice(own["objects"]), int(random.integers(len(own["objects"])))
            part[random.choice([*part])] = (*values, {"object": number})[random.integers(8)]
        else:
            one = others[at := random.integers(len(others))]
            others[at] = (
                one[1:],
                one.T,
                one[None],
                np.nan_to_num(one).astype(int),
                -one,
                one * np.nan,
            )[random.integers(6)]
        run(archive.write(path := tmp_path / "wrong.svmmodel", archive.MODEL, own, others))
        found = run(predict(run(load(path, Predictor)), Source.of(FIXTURES / "version-1.csv")))
        assert len(found) > 0

    assert try_each(request, attempt) > 0

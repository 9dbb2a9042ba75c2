import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from svmstudio.data import source, table
from svmstudio.data.assembly import for_the_canvas
from svmstudio.data.dataset import DataError
from svmstudio.data.readers import delimited
from svmstudio.data.table import Layout, Role
from tests.data.reading import labels, notes, reading, report

CLEAN = "x,y,class\n1.5,-2,né\n0.25,3,b\n-1,0.5,né\n"
SPELLINGS = {
    "clean": CLEAN.encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16 tabs": CLEAN.replace(",", "\t").replace("-", "−").encode("utf-16"),
    "cp1252 semicolons": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "spaces": CLEAN.replace(",", "   ").encode(),
    "padded": CLEAN.replace(",", " , ").encode(),
    "no header": CLEAN.partition("\n")[2].encode(),
    "title and gaps": f"Trial 3, 2020,,\n,,\n{CLEAN}\n,,\n".encode(),
    "excel hint": f"sep=,\n{CLEAN}".encode(),
    "quoted commas": 'x,y,class\n"1,5",-2,né\n"0,25",3,b\n-1,"0,5",né'.encode(),
    "class first": "kind,x,y\nné,1.5,-2\nb,0.25,3\nné,-1,0.5".encode(),
    "r row names": '"x" "y" "class"\n"1" 1.5 -2 "né"\n"2" 0.25 3 "b"\n"3" -1 0.5 "né"'.encode(),
    "identifier": "id,x,y,class\n17,1.5,-2,né\n4,0.25,3,b\n9,-1,.5,né".encode(),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_files_as_people_save_them(content, packed):
    data = reading(gzip.compress(content) if packed else content).result.data
    assert data.x.tolist() == [[1.5, -2], [0.25, 3], [-1, 0.5]]
    assert labels(data) == ["né", "b", "né"]
    assert data.features in (("x", "y"), ("Column 1", "Column 2"))


@pytest.mark.parametrize("seed", range(30))
def test_random_tables_come_back_by_either_parser(seed, monkeypatch):
    """Blocks go to pandas or are read line by line, and neither may be told from the other."""
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(delimited, "_SMALL", 0 if seed % 2 else 10**9)
    monkeypatch.setattr(delimited, "_BLOCK", int(rng.integers(300, 3000)))
    x = rng.normal(size=(150, 4)) * 10.0 ** rng.integers(-3, 6, 4)
    x[rng.random(x.shape) < 0.05] = np.nan
    frame = pd.DataFrame(x, columns=list("abcd"))
    frame["site"] = rng.choice(["Åre", 'the "old" one', "two\nlines", "None", "a,b;c"], 150)
    frame["class"] = rng.choice(["yes", "no"], 150)
    sep, decimal = [(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")][seed % 5]
    end, gap = rng.choice(["\n", "\r\n"]), rng.choice(["", "NA", "?"])
    text = frame.to_csv(sep=sep, decimal=decimal, na_rep=gap, index=False, lineterminator=end)
    data = reading(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))).result.data
    np.testing.assert_array_equal(data.x[:, :4], x)
    sites = [data.levels[4][int(code)] for code in data.x[:, 4]]
    assert sites == [site.replace("\n", " ") for site in frame["site"]]
    assert labels(data) == frame["class"].tolist()


def rows(count, line):
    return "".join(line(i) + "\n" for i in range(count))


@pytest.mark.parametrize("count", [30, 30_000])
def test_a_stray_word_is_pointed_out_and_the_column_stays_numbers(count):
    body = rows(
        count, lambda i: f"{i % 17}.5,{'clotted' if i == count - 3 else i % 23},{'ab'[i % 2]}"
    )
    found = reading("age,ldl,class\n" + body)
    assert f"Line {count - 1}, “ldl”: “clotted”" in notes(found)
    assert not found.certain
    assert not found.result.data.levels
    assert np.isnan(found.result.data.x).nonzero() == ([count - 3], [1])


def test_none_and_na_are_categories_only_where_they_are():
    def line(i):
        thal = ["fixed", "normal", "NA"][(i > 3) + (i == 9)]
        return f"{['None', 'Mild'][i % 2]},{['NA', 'EU', 'AS'][i % 3]},{thal},{'+-'[i % 2]}"

    data = reading("pain,region,thal,class\n" + rows(12, line)).result.data
    assert data.levels == {0: ("Mild", "None"), 1: ("AS", "EU", "NA"), 2: ("fixed", "normal")}
    assert list(data.classes.values()) == ["-", "+"]


def test_the_users_own_marks_replace_the_usual_ones():
    text = "a,b,class\n1,NA,x\n-999,u,y\n3,unknown,x\n4,u,y\n"
    data = reading(text, marks=("-999", "unknown")).result.data
    assert data.levels == {1: ("NA", "u")}
    np.testing.assert_array_equal(data.x, [[1, 0], [np.nan, 1], [3, np.nan], [4, 1]])


def test_spellings_of_one_class_are_merged_but_genotypes_are_not():
    data = reading("g,class\nAA,sick\nAa,Sick.\naa,sick\nAa,well\nAA,well\naa,well").result.data
    assert data.levels == {0: ("AA", "Aa", "aa")}
    assert data.classes == {0: "well", 1: "sick"}


def test_numeric_classes_are_merged_and_ordered_by_value():
    data = reading("1.5,2,10\n3,4,+2\n5,6,2.0\n7,8,-1").result.data
    assert labels(data) == ["10", "2", "2", "-1"]
    assert list(data.classes.values()) == ["-1", "2", "10"]


def test_what_is_left_out_is_named():
    found = reading("id,x,y,class\n1,NA,2,a\n2,1,2,None\n3,3,4,b\n4,5,6,\n5,1,1,b\nSource: survey")
    assert list(found.result.data.classes.values()) == ["None", "a", "b"]
    for part in ("having no “class”: line 5", "Not used as features: “id”", "of data: line 7"):
        assert part in notes(found)


@pytest.mark.parametrize(
    ("name", "cell", "role"),
    [
        ("PatientID", lambda i: 7919 * i % 1009, Role.IDENTIFIER),
        ("", lambda i: i + 1, Role.IDENTIFIER),
        ("thing", lambda i: i + 1, Role.IDENTIFIER),
        ("thing", lambda i: f"K{i}", Role.IDENTIFIER),
        ("patient", lambda i: i // 3, Role.GROUP),
        ("visit", lambda i: f"2024-03-{1 + i % 28:02}", Role.IGNORED),
        ("doors", lambda i: ["2", "3", "4", "5more"][i % 4], Role.CATEGORY),
        ("lipid", lambda i: i * 7 % 13, Role.NUMBER),
        ("share", lambda i: f"{i * 7 % 50}%", Role.NUMBER),
    ],
)
def test_roles(name, cell, role):
    found = reading(
        f"{name},a,b,class\n" + rows(60, lambda i: f"{cell(i)},{i % 7}.5,{i % 5},{'pq'[i % 2]}")
    )
    assert found.plan.roles[0] == role


def test_a_possible_identifier_that_stays_a_feature_is_pointed_out():
    found = reading(
        "a,ref,class\n" + rows(60, lambda i: f"{i % 7}.5,{3 * i + i % 2},{'pq'[i % 2]}")
    )
    assert "“ref” is a feature, but looks like an identifier" in notes(found)
    assert not found.certain


def test_identifiers_keep_their_zeros():
    data = reading("id,a,b,class\n007,1,2,p\n012,3,4,q\n100,5,6,p").result.data
    assert data.labels["id"].tolist() == ["007", "012", "100"]


@pytest.mark.parametrize("header", ["900,902,904,906,908,910,octane", "0,1,2,3,4,5,6"])
def test_a_header_of_numbers(header):
    x = np.random.default_rng(0).normal(size=(40, 7)).round(3)
    data = reading(header + "\n" + rows(40, lambda i: ",".join(map(str, x[i])))).result.data
    assert data.features == tuple(header.split(",")[:-1])
    assert np.array_equal(data.response, x[:, -1])


def test_an_ambiguous_comma_is_asked_about_and_can_be_settled():
    text = 'x,y,class\n"1,234",2,a\n"2,345",3,b'
    assert "could be a decimal comma" in notes(reading(text))
    assert reading(text, layout=Layout(decimal=",")).result.data.x[:, 0].tolist() == [1.234, 2.345]


def test_the_layout_can_be_overruled():
    text = "вес;рост;класс\n1;2;да\n3;4;нет\n5;7;да".encode("cp1251")
    layout = Layout(encoding="cp1251", first=3)
    data = reading(text, layout=layout).result.data
    assert (data.features, labels(data)) == (("вес", "рост"), ["нет", "да"])
    assert len(reading(text, layout=replace(layout, header=0, first=1)).table) == 4


def test_columns_in_different_units_are_not_a_plane():
    assert for_the_canvas(reading(CLEAN).result.data).plane
    table = "age,income,class\n30,41000,a\n50,92000,b\n41,20000,a"
    assert not for_the_canvas(reading(table).result.data).plane


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,class\n", "no rows"),
        (b"PK\x03\x04\x00\x00\xff\xfe\x81\x8d", "not a spreadsheet"),
        (bytes(range(256)) * 9, "not a table in a known format"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (b"MATLAB 5.0" + bytes(200), "damaged"),
        (CLEAN + "1,2,b,7\n", "Line 5 has 4 cells"),
        (CLEAN + '1,2,"b\n' + "3,4,b\n" * 5, "Line 5 has a quotation mark"),
        ("a,b,class\n" + rows(200, lambda i: f"{i}.5,1.5,k{i}"), "200 different values"),
        ("1 1:2 5:1\n1 7:2 3:1\n", "Line 2, .* rising indices"),
        ("1 1:2 999999999:1\n", "limit is 2,000,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_cause(content, message):
    with pytest.raises(DataError, match=message):
        report(content)


def test_too_many_cells_are_refused_before_any_is_kept(monkeypatch):
    monkeypatch.setattr(delimited, "Grid", None)
    line = gzip.compress((b"0," * 999 + b"0\n") * 1000)
    with pytest.raises(DataError, match="limit is 200 million cells"):
        reading(line * (table.MOST_CELLS // 10**6 + 10))


def test_too_many_bytes_are_refused_however_small_they_pack(monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 10**7)
    with pytest.raises(DataError, match="larger than the limit"):
        reading(gzip.compress(b"1,2,a\n" * 2_000_000))


def numbers(header, line, count=60):
    rng = np.random.default_rng(0)
    return (
        header
        + "\n"
        + rows(count, lambda i: line(i, ",".join(map(str, rng.normal(size=3).round(2)))))
    )


@pytest.mark.parametrize(
    ("text", "size", "features", "target"),
    [
        ("a,b,class\n" + "1.25,1.5,True\n3.5,2.5,False\n" * 6000, 12_000, 2, "class"),
        ("a,b,c,class\ny,,n,p\ny,n,,q\n,,,p\n" + "y,n,y,p\nn,y,n,q\n" * 9, 21, 3, "class"),
        ("a,b,class\n<0.1,<0.2,x\n" + "1.5,2.5,x\n3.5,1.5,y\n" * 9, 19, 2, "class"),
        ("first,second,spam\n" + "1.5,2.5,spam\n3.5,1.5,ham\n" * 9, 18, 2, "spam"),
        ("1.5\t2.5\t1\n" * 9 + "3.5\t\t1.5\t2\n" * 2 + "3.5\t1.5\t2\n" * 9, 20, 2, "Column 3"),
        (numbers("feature_0,feature_1,feature_2,y", lambda i, x: f"{x},{i % 2}"), 60, 3, "y"),
        (numbers("id,s1,s2,s3,y", lambda i, x: f"K{i},{x},{i % 2}"), 60, 3, "y"),
        (
            numbers("Sex,a,b,c,Bought", lambda i, x: f"{'MF'[i % 2]},{x},{i % 3 % 2}"),
            60,
            4,
            "Bought",
        ),
        (numbers("Response time,b,c,Churn", lambda i, x: f"{x},{i % 2}"), 60, 3, "Churn"),
        (
            numbers("a,b,c,animal", lambda i, x: f"{x},{['cat', 'dog', 'fish'][i % 3]}"),
            60,
            3,
            "animal",
        ),
        (numbers("a,b,c,Roll No,y", lambda i, x: f"{x},{i * 7919 % 1009},{i % 2}"), 60, 3, "y"),
        (numbers("Entrez,101,205,103", lambda i, x: f"{i * 7919 % 1009},{x}"), 3, 60, None),
        (numbers("Gene,A1,A2,B1,pvalue", lambda i, x: f"K{i},{x},0.{i}1"), 3, 60, None),
    ],
    ids=lambda value: str(value)[:25],
)
def test_tables_that_could_be_taken_for_something_else(text, size, features, target):
    found = report(text)
    assert (found["rows"], len(found["features"]), found["target"]) == (size, features, target)


def test_many_copied_rows_are_pointed_out():
    header, *lines = numbers("a,b,c,class", lambda i, x: f"{x},{i % 2}").splitlines()
    assert "20 rows with the same features" in notes(
        reading("\n".join([header, *lines, *lines[:20]]))
    )

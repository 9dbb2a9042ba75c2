from dataclasses import replace

import numpy as np
import pytest

from svmstudio.data.dataset import DataError
from svmstudio.data.generators import GENERATORS
from svmstudio.data.points import read_points, write_points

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


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "points.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_points(path)

    return read


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_files_as_people_save_them(read, content):
    data = read(content).data
    assert data.x.tolist() == [[1.5, -2], [0.25, 3], [-1, 0.5]]
    assert [data.classes[k] for k in data.y] == ["né", "b", "né"]
    assert data.features == ("x", "y")


def test_numeric_classes_are_merged_and_ordered_by_value(read):
    data = read("1,2,10\n3,4,+2\n5,6,2.0\n7,8,-1").data
    assert [data.classes[k] for k in data.y] == ["10", "2", "2", "-1"]
    assert list(data.classes.values()) == ["-1", "2", "10"]


def test_what_is_left_out_is_named(read):
    loaded = read("id,x,y,class\n1,NA,2,a\n2,1,2,None\n3,3,4,b\n4,5,6,\nSource: survey")
    assert list(loaded.data.classes.values()) == ["None", "b"]
    assert loaded.notes == [
        "Column 1 (id) was ignored.",
        "Left out lines 2, 5: a value is missing.",
        "Left out line 6: not a row of data.",
    ]


def test_columns_in_different_units_are_not_a_plane(read):
    assert read(CLEAN).data.plane
    assert not read("age,income,class\n30,41000,a\n50,92000,b\n41,20000,a").data.plane


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("Dear reader,\nthis is a letter.", "No row has two numbers"),
        (b"PK\x03\x04\x00\x00\xff\xfe\x81\x8d", "not a text table"),
        ("x,class\n1,2\n3,4", "needs two columns of numbers"),
        ("a,b,c,class\n1,2,3,p\n1,5,3,q", "3 columns of numbers"),
        (CLEAN + "1,oops,b\n", "Line 5, column 2: “oops” is not a number"),
        ("x,y,class\n1,oops,b\n1,2,a\n3,4,b", "Line 2, column 2"),
        (CLEAN + "1,1e999,b\n", "Line 5, column 2: .* beyond the limit"),
        (CLEAN + "1,2,b,7\n", "Line 5 has 4 cells"),
        ('x,y,class\n"1,234",2,a\n"2,345",3,b', "decimal comma or a thousands comma"),
        ("".join(f"{i}.5,1.5,{i}\n" for i in range(200)), "200 different values"),
        ("1,2,a\n" * 100_001, "limit is 100,000"),
        ("1" * 20_000_001, "limit of 20 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_saved_points_come_back_and_formulas_stay_text(tmp_path):
    names = {0: "=1+1", 1: 'a,"b"', 2: "-1", 3: "'@x"}
    data, path = replace(GENERATORS["multi-class"](), classes=names), tmp_path / "out.csv"
    write_points(data, path)
    back = read_points(path).data
    assert np.array_equal(back.x, data.x)
    assert [back.classes[k] for k in back.y] == [names[k] for k in data.y]
    assert ",'=1+1" in path.read_text(encoding="utf-8")

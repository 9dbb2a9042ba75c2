"""Makes Qt's SVG look the same everywhere.

Qt draws in data units and asks for lines that ignore the scale. Many viewers do not honour that,
and paint each line thousands of times too wide. So the scale is worked into the coordinates."""

import re
from xml.etree import ElementTree

_SVG = "http://www.w3.org/2000/svg"
_PAIR = re.compile(r"([-+\d.eE]+),([-+\d.eE]+)")


def portable(drawing: bytes) -> bytes:
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(drawing)
    for group in root.iter(f"{{{_SVG}}}g"):
        if "font-family" in group.attrib:
            group.set("font-family", "Inter, Helvetica, Arial, sans-serif")
        shapes = [each for each in group if each.get("vector-effect") == "non-scaling-stroke"]
        if shapes and (matrix := group.get("transform", "")).startswith("matrix("):
            del group.attrib["transform"]
            for each in group:
                if each in shapes:
                    _flatten(each, *map(float, matrix[7:-1].split(",")))
                else:
                    each.set("transform", matrix)
    for text in root.iter(f"{{{_SVG}}}text"):
        text.set("font-family", "Inter, Helvetica, Arial, sans-serif")
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _flatten(shape: ElementTree.Element, *matrix: float) -> None:
    a, b, c, d, e, f = matrix

    def moved(pair: re.Match[str]) -> str:
        x, y = float(pair[1]), float(pair[2])
        return f"{a * x + c * y + e:.2f},{b * x + d * y + f:.2f}"

    del shape.attrib["vector-effect"]
    if shape.tag.endswith("rect"):
        x, y, width, height = (
            float(shape.attrib.pop(name)) for name in ("x", "y", "width", "height")
        )
        shape.tag = f"{{{_SVG}}}polygon"
        shape.set("points", f"{x},{y} {x + width},{y} {x + width},{y + height} {x},{y + height}")
    for name in {"d", "points"} & shape.attrib.keys():
        shape.set(name, _PAIR.sub(moved, shape.attrib[name]))
    if not {"d", "points"} & shape.attrib.keys():  # a circle, which is only ever moved
        shape.set("transform", f"matrix({','.join(map(str, matrix))})")

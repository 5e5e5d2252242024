"""Holds Kdenlive's and Shotcut's controls to the filter: controls.py DESCRIPTION FOLDER

The description is what `melt -query filter=frei0r.pixsort` prints.
"""
import json
import re
import sys
from pathlib import Path
from typing import Any, Iterator
from xml.etree import ElementTree

# For each name: its default, and the words that it takes.
Controls = dict[str, tuple[str, list[str]]]


def of_filter(text: str) -> Controls:
    controls = {}
    for entry in text.split("- identifier:")[1:]:
        field = dict(re.findall(r"^ +(\w+): (.*)", entry, re.MULTILINE))
        words = re.split(", | or ", field["description"]) if field["type"] == "string" else []
        controls[field["title"]] = field["default"], words
    return controls


def qml_rows(file: Path) -> Iterator[dict[str, Any]]:
    for row in re.findall(r"\{ ?name: .*\}", file.read_text(encoding="utf-8")):
        yield json.loads(re.sub(r"(\w+): ", r'"\1": ', row.replace("; ", ", ")))


def main(description: Path, folder: Path) -> None:
    wanted = of_filter(description.read_text(encoding="utf-8"))
    effect = ElementTree.parse(folder / "kdenlive.xml").findall("parameter")
    kdenlive = {each.attrib["name"]: each.attrib for each in effect}
    shotcut = {row["name"]: row for row in qml_rows(folder / "shotcut/ui.qml")}
    curves = {row["property"]: row for row in qml_rows(folder / "shotcut/meta.qml")}
    assert list(kdenlive) == list(wanted) and set(shotcut) == set(wanted), wanted
    for name, (default, words) in wanted.items():
        one, other = kdenlive[name], shotcut[name]
        assert one["default"] == str(other["usual"]) == default, name
        assert one.get("paramlist", "") == other.get("words", "") == ";".join(words), name
        if one["type"] == "animated":
            least, most, factor = (int(one[key]) for key in ("min", "max", "factor"))
            assert (other["least"], other["most"], other["factor"]) == (least, most, factor), name
            assert curves[name]["minimum"] * factor == least, name
            assert curves[name]["maximum"] * factor == most, name
    for each in effect:
        labels = each.findtext("paramlistdisplay", "")
        assert labels.count(",") == each.get("paramlist", "").count(";"), labels


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""The functions' keywords, with their types and help, from the library's table of options.

The build imports this to write the stubs, and has no NumPy.
"""

from __future__ import annotations

import itertools
from typing import Any, Iterator, NamedTuple

from ._library import Option, in_python, library

(SWITCH, WORD, INTEGER, SIZE, LENGTH, LENGTHS, DECIMAL, POSITIVE, INTERVAL, POINT, DEGREES,
 DIRECTION, TEXT, ARRAY) = range(14)
ROLE_JOB, ROLE_DEVICE = 0, 3
FOR_FULL, FOR_RANGE, FOR_FIXED, FOR_TARGET, FOR_STREAKS = (1 << bit for bit in range(5))
FOR_PIXELS, FOR_TILES, FOR_SHEETS, FOR_ENTRIES, FOR_ROWS = (1 << bit for bit in range(8, 13))
FOR_COLOURS, FOR_NUMBERS = 1 << 16, 1 << 17

# What each type takes, besides its words and None. A str is a share such as "2%".
ANNOTATIONS = {
    SWITCH: "bool", WORD: "", INTEGER: "SupportsIndex", LENGTH: "SupportsIndex | str",
    SIZE: "SupportsIndex | str | tuple[SupportsIndex, SupportsIndex]",
    LENGTHS: "SupportsIndex | str | tuple[SupportsIndex | str, SupportsIndex | str]",
    DECIMAL: "SupportsFloat", POSITIVE: "SupportsFloat", DEGREES: "SupportsFloat",
    INTERVAL: "str | tuple[SupportsFloat, SupportsFloat] | tuple[str, str]",
    POINT: "tuple[SupportsFloat, SupportsFloat]", DIRECTION: "str | tuple[str, SupportsFloat]",
    TEXT: "str", ARRAY: "_Data",
}


class Keyword(NamedTuple):
    name: bytes  # the library's
    type: int
    role: int
    applies_to: int
    words: list[str]
    help: str
    default: str
    takes_ramp: bool
    is_in_clip: bool = False

    @property
    def annotation(self) -> str:
        words = [int(word) if word.isdigit() else word for word in self.words]
        literal = f"Literal{words}" if words else ""
        takes = ANNOTATIONS[self.type]
        ramp = "str" if self.takes_ramp and self.is_in_clip and "str" not in takes else ""
        return " | ".join(filter(None, [literal, takes, ramp, "None"]))

    def spell(self, value: Any) -> str:
        """The value as the command would be given it."""
        if hasattr(value, "tolist"):  # NumPy's or PyTorch's
            value = value.tolist()
        if isinstance(value, (tuple, list)):
            return ":".join(map(self.spell, value))
        if self.type == SWITCH and value in (True, False):
            return "yes" if value else "no"
        return str(value)


def _keyword(option: Option) -> Keyword:
    return Keyword(option.name, option.type, option.role, option.applies_to,
                   option.words.decode().split("|") if option.words else [],
                   in_python(option.help), (option.default_value or b"").decode(),
                   bool(option.takes_ramp))


def _table() -> Iterator[Option]:
    pointers = map(library.pixsort_option_at, itertools.count())
    return (pointer.contents for pointer in itertools.takewhile(bool, pointers))


TABLE = {option.name.decode().replace("-", "_"): _keyword(option) for option in _table()}


def _taken(sorts: int, cells: int, contents: int, but: str = "") -> dict[str, Keyword]:
    """The options for jobs of such kinds. A function sets `sheet` and `sequence` itself."""
    return {name: keyword for name, keyword in TABLE.items()
            if keyword.role in (ROLE_JOB, ROLE_DEVICE)
            and all(keyword.applies_to & kinds for kinds in (sorts, cells, contents))
            and name not in f"sheet sequence {but}".split()}


def _named(names: str) -> dict[str, Keyword]:
    return {name: TABLE[name] for name in names.split()}


_SORTS = FOR_FULL | FOR_RANGE | FOR_FIXED | FOR_TARGET
_MOVING = (_SORTS | FOR_STREAKS, FOR_PIXELS | FOR_TILES, FOR_COLOURS)
_CLIPS = _taken(*_MOVING, but="reindex allrgb unique columns time") | _named("ease hold bounce")
KEYWORDS = {
    "sort": _taken(*_MOVING),
    "permutation": _taken(*_MOVING, but="reindex"),
    "travel": _taken(*_MOVING, but="reindex allrgb"),
    "sort_clip": {name: keyword._replace(is_in_clip=True) for name, keyword in _CLIPS.items()},
    "layout": _taken(_SORTS, FOR_ROWS, FOR_NUMBERS, but="invert_fade reverse"),
    "sheet": _taken(_SORTS, FOR_SHEETS, FOR_COLOURS | FOR_NUMBERS,
                    but="fit invert_mask invert_fade"),
    "thumbnails": _named("cell gap framing scale"),
    "score": _named("metric scale_columns missing space"),
}


# Those that are in a function's own signature, and not in the table.
_OWN: dict[str, list[str]] = {"layout": ["progress", "pins"], "sort_clip": ["progress", "count"],
                              "thumbnails": [], "score": ["dpq"]}


def refusal(function: str, name: str) -> TypeError:
    """For a keyword that the function does not take."""
    from difflib import get_close_matches  # only a mistake pays for this import
    users = [other + "()" for other, keywords in KEYWORDS.items() if name in keywords]
    nearest = get_close_matches(name, [*KEYWORDS[function], *_OWN.get(function, ["progress"])], 1)
    hint = (f"; it is for {', '.join(users)}" if users
            else "; it is an option of the command alone" if name in TABLE
            else f"; did you mean {nearest[0]!r}?" if nearest else "")
    return TypeError(f"{function}() takes no keyword {name!r}{hint}")


_PLAINER = {" | None": "", "SupportsIndex": "int", "SupportsFloat": "float",
            "_Data": "picture or array"}


def help_for(function: str) -> str:
    """The end of its docstring."""
    lines = ["Keywords", "--------"]
    for name, keyword in KEYWORDS[function].items():
        takes = keyword.annotation
        for formal, plain in _PLAINER.items():
            takes = takes.replace(formal, plain)
        default = f", default {keyword.default}" if keyword.default else ""
        lines += [f"{name} : {takes}{default}", f"    {keyword.help}"]
    return "\n".join(lines)

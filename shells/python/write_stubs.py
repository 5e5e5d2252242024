"""Writes the type stubs of _functions.py, with its keywords from the library's table of options.

usage: write_stubs.py LIBRARY OUTPUT
"""

from __future__ import annotations

import ast
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

SOURCE = Path(__file__).with_name("pixsort")


def load_options(library: Path) -> Any:
    """Passes over the package's __init__, which needs NumPy."""
    package = sys.modules["pixsort"] = ModuleType("pixsort")
    package.__path__ = [str(library.resolve().parent), str(SOURCE)]
    return importlib.import_module("pixsort._options")


def spell_out(function: ast.FunctionDef, docstring: str, options: Any) -> None:
    if function.args.kwarg:
        function.args.kwarg = None
        for name, keyword in options.KEYWORDS[function.name].items():
            annotation = ast.parse(keyword.annotation, mode="eval").body
            function.args.kwonlyargs.append(ast.arg(name, annotation))
            function.args.kw_defaults.append(ast.Constant(None))
        docstring += "\n\n" + options.help_for(function.name)
    function.body = [ast.Expr(ast.Constant(docstring))]


def stubs(options: Any) -> str:
    module = ast.parse((SOURCE / "_functions.py").read_text(encoding="utf-8"))
    functions = [node for node in module.body
                 if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    docstrings = {function.name: ast.get_docstring(function) or "" for function in functions}
    overloaded = {function.name for function in functions if function.decorator_list}
    functions = [each for each in functions if each.decorator_list or each.name not in overloaded]
    for function in functions:
        spell_out(function, docstrings[function.name], options)
    types = [node for node in module.body if isinstance(node, (ast.Assign, ast.ClassDef))
             or (isinstance(node, ast.ImportFrom) and "typing" in str(node.module))]
    imports = ast.parse("from typing import Literal, SupportsFloat\nimport numpy as np").body
    return ast.unparse(ast.Module([*imports, *types, *functions], [])) + "\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(stubs(load_options(Path(sys.argv[1]))), encoding="utf-8")

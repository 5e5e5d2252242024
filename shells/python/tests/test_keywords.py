"""The keywords, their help and stubs, the warnings, and the manual's examples."""

import inspect
import re
import shutil
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pytest
from conftest import ROOT

import pixsort

FUNCTIONS = [pixsort.sort, pixsort.permutation, pixsort.sort_clip, pixsort.travel, pixsort.layout,
             pixsort.sheet, pixsort.thumbnails, pixsort.score]


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}


def test_version(command):
    assert command("--version").split() == ["pixsort", pixsort.__version__]
    assert version("pixsort") == pixsort.__version__


def test_every_option_of_a_recipe_is_a_documented_keyword():
    table = (ROOT / "src/lib/options/options.def").read_text()
    names = re.findall(r'^OPTION\(\w+, "([a-z-]+)", \w+, (?:JOB|DEVICE),', table, re.MULTILINE)
    taken = set().union(*map(keywords, FUNCTIONS)) - {"progress", "pins", "dpq", "count"}
    names += ["ease", "hold", "bounce"]
    assert taken == {name.replace("-", "_") for name in names} - {"sheet", "sequence"}
    for function in FUNCTIONS:
        assert all(f"\n{name} : " in function.__doc__ for name in keywords(function) & taken)


@pytest.mark.parametrize("options, error, words", [
    (dict(finnish="clean"), TypeError, "did you mean 'finish'"),
    (dict(finnish=None), TypeError, "did you mean 'finish'"),
    (dict(center=(0, 0)), TypeError, "did you mean 'centre'"),
    (dict(invertmask=True), TypeError, "did you mean 'invert_mask'"),
    (dict(progres=print), TypeError, "did you mean 'progress'"),
    (dict(metric="cosine"), TypeError, r"it is for layout\(\)"),
    (dict(frames=9), TypeError, "'frames'"), (dict(json=True), TypeError, "the command"),
    (dict(flatten=True), TypeError, "the command"), (dict(sequence=True), TypeError, "sequence"),
    (dict(finish="neat"), ValueError, "^finish takes one of smooth, clean"),
    (dict(finish="clean\0ly"), ValueError, "^finish takes"),
    (dict(radius=2.5), ValueError, "radius"), (dict(radius=True), ValueError, "radius"),
    (dict(radius=(1, 2, 3)), ValueError, "radius"), (dict(seed=-1), ValueError, "seed"),
    (dict(streak="0..90"), ValueError, "^streak 0..90 is a ramp"),
    (dict(shuffle=2), ValueError, "shuffle"),
    (dict(invert_mask=True), ValueError, "^invert_mask needs mask"),
    (dict(streak="rows", effort="best"), ValueError, "do not combine"),
    (dict(mask="mask.png"), TypeError, "^mask: .*reads no files"),
    (dict(streak="rows", by="depth.png"), TypeError, "reads no files"),
    (dict(guide=np.zeros(3)), ValueError, "^guide: "),
    (dict(progress=1), TypeError, "progress"), (dict(device=99), RuntimeError, "99")])
def test_refusals(photo, options, error, words):
    with pytest.raises(error, match=words):
        pixsort.sort(photo, **options)


def test_keywords_that_would_be_ignored_are_refused(photo, table):
    for call in (lambda: pixsort.layout(table, finish="clean"),
                 lambda: pixsort.thumbnails([photo], [[0]], seed=1),
                 lambda: pixsort.score(photo, effort="best"),
                 lambda: pixsort.sort_clip([photo], time=1)):
        with pytest.raises(TypeError, match="takes no keyword"):
            call()


def test_notices_are_warnings_at_the_callers_line(photo):
    with pytest.warns(pixsort.Notice, match="moved nothing: mask") as caught:
        pixsort.sort(photo, mask=[[False]])
    assert [each.filename for each in caught] == [__file__]
    with pytest.warns(pixsort.Notice, match="^guide: .*one colour"):
        pixsort.sort(photo, guide=[[0.5]])
    with pytest.warns(pixsort.Notice) as caught:
        list(pixsort.sort_clip([photo] * 3, mask=[[False]]))
    assert len(caught) == 1


def test_the_import_brings_only_numpy(script):
    loaded = script("import sys, pixsort\nprint(*sys.modules)").split()
    assert "numpy" in loaded and not {"PIL", "pandas", "torch"} & set(loaded)


def test_mypy_checks_a_users_calls(tmp_path):
    pytest.importorskip("mypy")
    program = """import numpy as np
from PIL import Image
import pixsort
image, array = Image.new("RGB", (9, 9)), np.zeros((9, 9), np.uint8)
pixsort.sort(image, guide=array, finish="clean", radius=(12, "1%"), seed=np.int64(1)).save("a")
pixsort.sort(array, streak=30, centre=(0, 1), threshold=(0.2, 0.8), by=image, mask=None).mean()
pixsort.sort(allrgb=9, layout=("linear", 90), device=0, progress=lambda done, total: done).mean()
pixsort.sort([[1, 2]], streak=np.float32(30), threshold=(array.mean(), 1)).mean()
grid = pixsort.layout([[1.0, 2.0]], metric="cosine", pins={0: (0, 0)})
pixsort.thumbnails([image], grid, cell=8).save("a")
print(pixsort.score(array, grid).dpq + 1, [frame.size for frame in pixsort.travel(image, 9)])
pixsort.sort_clip([image], streak="0..90", unsorted="100..0", ease="in", count=9)
pixsort.sort(image, finnish="clean")  # wrong
pixsort.sort(image, finish="neat")  # wrong
pixsort.sort(image, metric="cosine")  # wrong
pixsort.layout(array, metrc="cosine")  # wrong
pixsort.sort(array).save("a")  # wrong
"""
    (tmp_path / "user.py").write_text(program)
    report = subprocess.run([sys.executable, "-m", "mypy", "--strict", "user.py"], cwd=tmp_path,
                            stdout=subprocess.PIPE, text=True).stdout
    wrong = {str(n) for n, line in enumerate(program.splitlines(), 1) if line.endswith("wrong")}
    assert set(re.findall(r"^user.py:(\d+): error", report, re.MULTILINE)) == wrong, report


def test_the_manuals_examples(script, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path, dirs_exist_ok=True)
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert len(examples) == page.count("```") / 2
    script("\n".join(examples))

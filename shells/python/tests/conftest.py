"""The tests are of the installed package. PIXSORT names the command that it must match."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[3]


def picture(name):
    with Image.open(ROOT / "data" / f"{name}.png") as image:
        return image.copy()


@pytest.fixture
def photo():
    return picture("chelsea").resize((60, 40))


@pytest.fixture
def pixels(photo):
    return np.array(photo)


@pytest.fixture
def table():
    random = np.random.default_rng(1)
    return (random.normal(size=(150, 3)) @ random.normal(size=(3, 12))).astype(np.float32)


@pytest.fixture
def command(tmp_path):
    """Runs it on files. An image or an array among the arguments is saved as one."""
    def as_argument(number, value):
        if isinstance(value, Image.Image):
            value.save(tmp_path / f"{number}.png")
            return f"{number}.png"
        if isinstance(value, np.ndarray):
            np.save(tmp_path / f"{number}.npy", value)
            return f"{number}.npy"
        return str(value)

    def run(*arguments):
        words = [as_argument(*each) for each in enumerate(arguments)]
        return subprocess.run([os.environ["PIXSORT"], "--force", *words], cwd=tmp_path, check=True,
                              stdout=subprocess.PIPE, text=True).stdout
    return run


@pytest.fixture
def result(command, tmp_path):
    """Runs the command, and reads the file out.png or out.npy."""
    def run(*arguments):
        command(*arguments)
        if any(isinstance(each, str) and each == "out.npy" for each in arguments):
            return np.load(tmp_path / "out.npy")
        with Image.open(tmp_path / "out.png") as image:
            image.load()
            return image
    return run


@pytest.fixture
def script(tmp_path):
    """Runs a program in a new Python, and gives what it prints. It must write no stderr.

    With `runtimes`, OpenCL has only those.
    """
    def run(text, runtimes=None, **variables):
        variables = {**os.environ, **variables}
        if runtimes is not None:
            for name in runtimes:
                shutil.copy(f"/etc/OpenCL/vendors/{name}.icd", tmp_path)
            variables["OCL_ICD_VENDORS"] = f"{tmp_path}/"
            variables.pop("OCL_ICD_FILENAMES", None)
        (tmp_path / "script.py").write_text(text)
        done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, timeout=300, text=True,
                              capture_output=True, env=variables)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
    return run


def assert_same(one, other):
    """Arrays must agree in type too. Images must look the same, and have the same samples."""
    if isinstance(one, Image.Image):
        assert one.mode == other.mode
        assert one.convert("RGBA").tobytes() == other.convert("RGBA").tobytes()
    one, other = np.asarray(one), np.asarray(other)
    assert (one.dtype, one.shape) == (other.dtype, other.shape)
    np.testing.assert_array_equal(one, other)

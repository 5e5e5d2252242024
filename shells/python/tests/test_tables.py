"""layout(), score() and the sheets."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from conftest import assert_same, picture
from PIL import Image

import pixsort

HEART, MASK = picture("heart"), picture("mask")


@pytest.mark.parametrize("options, flags", [
    ({}, []),
    (dict(metric="cosine", columns=20, seed=3), "--metric cosine --columns 20 --seed 3".split()),
    (dict(scale_columns="range", edges="wrap"), "--scale-columns range --edges wrap".split()),
    (dict(radius=(3, 1), reach=4), "--radius 3:1 --reach 4".split()),
    (dict(shape=HEART), ["--shape", HEART]),
    (dict(mask=MASK), ["--mask", MASK])])
def test_options_give_the_commands_grid(table, result, options, flags):
    table[::7, 2] = table[5] = np.nan
    assert_same(pixsort.layout(table, **options), result(table, "out.npy", *flags))


FORMS = {
    "f2": lambda table: table.astype("f2"),
    "f8": lambda table: table.astype("f8") + 1e9,
    "big-endian": lambda table: table.astype(">f4"),
    "long double": lambda table: table.astype("g"),
    "i1": lambda table: (table * 9).astype("i1"),
    "u8": lambda table: np.abs(table * 1e9).astype("u8"),
    "bool": lambda table: table > 0,
    "Fortran": np.asfortranarray,
    "reversed, with gaps": lambda table: table[::-1, 2:9],
    "one channel": lambda table: table[:, 0],
    "batched": lambda table: table[None],
    "tokens": lambda table: table[:, None],
    "grid": lambda table: table.reshape(10, 15, 12)[:, 1:],
    "pictures": lambda table: table.reshape(150, 2, 3, 2),
    "marked": lambda table: np.where(table > 4, -9999, table),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.filterwarnings("ignore:.*9999")
def test_arrays_give_the_commands_grid(table, result, form):
    array = FORMS[form](table)
    assert_same(pixsort.layout(array), result(array, "out.npy"))


def test_a_mark_for_missing_values(table):
    gaps = table > 3
    with pytest.warns(pixsort.Notice, match=f"{gaps.sum()} values of -9999"):
        pixsort.layout(np.where(gaps, -9999, table))
    assert_same(pixsort.layout(np.where(gaps, 0, table), missing=0),
                pixsort.layout(np.where(gaps, np.nan, table)))


def test_a_target_of_numbers(table):
    wanted = np.random.default_rng(0).permutation(150).reshape(10, 15)
    grid = pixsort.layout(table, columns=15, target=table[wanted])
    assert (grid == wanted).mean() > 0.8


def test_a_map_guides_a_table(table, result):
    places = table[:, 3:5]
    assert_same(pixsort.layout(table, guide=places), result(table, "out.npy", "--guide", places))
    assert pixsort.layout(table, guide=pd.DataFrame(places), pins={9: (0, 0)})[0, 0] == 9


def test_frames(table):
    assert_same(pixsort.layout(pd.DataFrame(table, index=range(150, 0, -1))), pixsort.layout(table))
    assert_same(pixsort.layout(pd.Series(table[:, 0])), pixsort.layout(table[:, 0]))
    whole = np.round(table[:, 0] * 9)
    frame = pd.DataFrame({
        "name": [f"item {i}" for i in range(150)], "Int64": pd.array(whole, "Int64"),
        "Float64": pd.array(table[:, 1], "Float64"), "boolean": pd.array(whole > 0, "boolean"),
        "bool": whole < 3, "lists": list(table[:, 2:]), "objects": whole.astype(object),
        "zip": pd.array(["10001"] * 150, "string"), "kind": pd.Categorical(whole),
        "date": pd.Timestamp(0), "tags": [["a", "b"]] * 150})
    frame.loc[3, ["Int64", "Float64", "boolean", "lists", "objects"]] = None
    numbers = np.column_stack([whole, table[:, 1], whole > 0, whole < 3, table[:, 2:], whole])
    numbers[3, :3] = numbers[3, 4:] = np.nan
    with pytest.warns(pixsort.Notice, match=r"\['name', 'zip', 'kind', 'date', 'tags'\]"):
        assert_same(pixsort.layout(frame), pixsort.layout(numbers))
    with pytest.raises(ValueError, match="none of the columns"):
        pixsort.layout(frame[["name"]])
    with pytest.raises(TypeError, match="layout"):
        pixsort.sort(frame)


@pytest.mark.parametrize("name, values, place, is_id", [
    ("id", np.arange(150) * 7 % 150, 3, True), ("Unnamed: 0", np.arange(150) * 2, 1, True),
    ("image_id", np.arange(150) * 7 % 150, 12, True), ("year", np.arange(150) + 1800, 5, True),
    ("key", np.arange(150) * 7 % 150, 2, True), ("row", np.arange(150) ** 2, 0, True),
    ("row", np.arange(150) ** 2, 1, False), ("has_id", np.arange(150) % 2, 0, False),
    ("count", np.arange(150) % 149, 1, False)])
def test_a_frames_ids_are_left_out_as_a_csvs(table, result, tmp_path, name, values, place, is_id):
    frame = pd.DataFrame(table.astype("f8")).add_prefix("e")
    frame.insert(place, name, values)
    frame.to_csv(tmp_path / "frame.csv", index=False)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        grid = pixsort.layout(frame, scale_columns="range")
    assert [f"left out: ['{name}']" in str(each.message) for each in caught] == [True] * is_id
    assert_same(grid, result("frame.csv", "out.npy", "--scale-columns", "range"))


def test_a_frame_of_only_a_counter_or_an_id():
    counter = np.arange(30)
    assert_same(pixsort.layout(pd.DataFrame({"x": counter})), pixsort.layout(counter))
    with pytest.raises(ValueError, match="IDs"):
        pixsort.layout(pd.DataFrame({"id": counter}))


def test_a_column_in_larger_units_is_named(table, album):
    table[:, 4] *= 1000
    frame = pd.DataFrame({"lists": list(table[:, :3]), "a": table[:, 3], "price": table[:, 4]})
    with pytest.warns(pixsort.Notice, match=r"variance.*\['price'\]"):
        pixsort.layout(frame)
    with pytest.warns(pixsort.Notice, match=r"variance.*\[4\]"):
        pixsort.layout(table, pins={140: (0, 0)})
    with pytest.warns(pixsort.Notice, match=r"variance.*\['price'\]"):
        pixsort.sheet(album, features=frame[:14], cell=4)
    pixsort.layout(frame, scale_columns="none")


@pytest.mark.parametrize("bad, words", [
    (np.zeros((0, 3)), "shape"), (3.0, "shape"), ([[1, 2], [3, np.inf]], "infinit"),
    (np.broadcast_to(0.0, (1 << 33, 4)), "limits"), (np.zeros((2, 70000)), "limits")])
def test_bad_tables_are_refused(bad, words):
    with pytest.raises(ValueError, match=words):
        pixsort.layout(bad)


@pytest.mark.parametrize("options", [{}, dict(columns=16), dict(shape=HEART), dict(shuffle=True)])
@pytest.mark.parametrize("seed", range(8))
def test_pinned_items_have_their_cells(table, options, seed):
    random = np.random.default_rng(seed)
    free = pixsort.layout(table, effort="fast", **options)
    count = (1, 5, 60, 140)[seed % 4]
    cells = random.permutation(free.size)[:count]
    pins = {item: divmod(cell, free.shape[1])
            for item, cell in zip(random.permutation(150), cells)}
    grid = pixsort.layout(table, pins=pins, effort="fast", **options)
    assert all(grid[cell] == item for item, cell in pins.items())
    assert sorted(grid.flat) == sorted(free.flat)
    # The other items take the first of the cells that they would have had.
    others = np.delete(grid.reshape(-1), cells)[np.delete(free.reshape(-1), cells) >= 0]
    assert (others[:150 - count] >= 0).all()


def test_the_items_that_are_not_pinned_are_sorted(table):
    pinned = pixsort.layout(table, pins={0: (0, 0), 1: (5, 5)})
    assert pixsort.score(table, pinned).dpq > pixsort.score(table, pixsort.layout(table)).dpq - 0.05


def test_like_items_gather_round_a_pin():
    random = np.random.default_rng(0)
    kinds = np.arange(400) % 6
    table = random.normal(size=(6, 12))[kinds] + random.normal(size=(400, 12)) / 4
    for first, second in (0, 1), (1, 0), (4, 2):
        grid = kinds[pixsort.layout(table, pins={first: (0, 0), second: (-1, -1)})]
        assert (grid[:4, :4] == first).mean() > 0.6 and (grid[-4:, -4:] == second).mean() > 0.6


@pytest.mark.parametrize("pins, words", [
    ({150: (0, 0)}, "150 items"), ({-1: (0, 0)}, "150 items"), ({0: (0, 13)}, "shape"),
    ({1: (0, 0), 2: (-12, 0)}, "1 and 2 are both")])
def test_bad_pins_are_refused(table, pins, words):
    with pytest.raises(ValueError, match=words):
        pixsort.layout(table, pins=pins)


def test_distances_are_the_commands(table, photo, command):
    report = json.loads(command(table, "out.npy", "--json"))
    distance = pixsort.score(table, pixsort.layout(table)).distance
    assert distance == pytest.approx(report["distance_after"], rel=1e-3)
    report = json.loads(command(photo, "out.png", "--json", "--space", "oklab"))
    distance = pixsort.score(photo, space="oklab").distance
    assert distance == pytest.approx(report["distance_before"], rel=1e-3)


def test_score(table):
    lattice, grid = np.indices((12, 12)).reshape(2, -1).T, np.arange(144).reshape(12, 12)
    assert pixsort.score(lattice, grid) == pytest.approx((1, 1), abs=0.01)
    assert pixsort.score(table, grid).dpq < 0.5
    large = np.zeros((2049, 2048), "u1")
    assert pixsort.score(large, dpq=False) == pytest.approx((0, np.nan), nan_ok=True)
    with pytest.raises(ValueError, match="4194304"):
        pixsort.score(large)
    longer = table * np.arange(1, 151)[:, None]
    assert pixsort.score(longer, grid, metric="cosine") == pytest.approx(
        pixsort.score(table, grid, metric="cosine"), rel=1e-3)
    for bad in (grid + 100, grid - 2, grid / 2, grid[0]):
        with pytest.raises(ValueError, match="grid"):
            pixsort.score(table, bad)
    with pytest.raises(ValueError, match="metric"):
        pixsort.score(table, metric="cosine")


@pytest.fixture
def album():
    whole = picture("coffee")
    return [whole.crop((x * 35, x * 20, x * 35 + 60 + x, x * 20 + 50)) for x in range(14)]


def test_sheets_are_the_commands(album, table, result):
    album[1], album[2] = album[1].convert("L"), album[2].quantize(16)
    assert_same(pixsort.sheet(iter(album), cell=16, gap=1, framing="pad"),
                result(*album, *"--sheet out.png --cell 16 --gap 1 --framing pad".split()))
    assert_same(pixsort.sheet(album, cell=16, columns=7, features=table[:14], metric="cosine"),
                result(*album, "--features", table[:14],
                       *"--sheet out.png --cell 16 --columns 7 --metric cosine".split()))


def test_photomosaics_are_the_commands(album, result):
    made = pixsort.sheet(album, target=album[0], columns=9, cell=(8, 6), reuse=12, tint=30)
    assert_same(made, result(*album, "--target", album[0], *"--sheet out.png --columns 9".split(),
                             *"--cell 8x6 --reuse 12 --tint 30".split()))
    assert pixsort.sheet(iter(album), target=album[0], columns=9, cell=2, reuse="even").width == 18
    with pytest.raises(ValueError, match="raise reuse to"):
        pixsort.sheet(album, target=album[0], columns=9, reuse=1)


def test_a_map_guides_a_sheet(album, table, result):
    places = table[:14, :2].copy()
    assert_same(pixsort.sheet(album, cell=16, guide=places),
                result(*album, "--guide", places, *"--sheet out.png --cell 16".split()))


def test_thumbnails_follow_the_grid():
    colours = np.array([[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]], "u1")
    pictures = [np.tile(colour[:3], (9, 7, 1)) for colour in colours[:3]]
    grid = np.array([[2, -1, 0], [-1, -1, 1], [-1, -1, -1]])
    expected = colours[grid].repeat(4, 0).repeat(4, 1)
    assert_same(pixsort.thumbnails(pictures, grid, cell=4), expected)
    assert_same(pixsort.thumbnails(map(Image.fromarray, pictures), grid, cell=4),
                Image.fromarray(expected))
    assert_same(pixsort.thumbnails(np.array(pictures) / 255, [[1, 0]], cell=1),
                colours[None, [1, 0], :3])
    with pytest.raises(ValueError, match="2 items"):
        pixsort.thumbnails(pictures[:2], grid)
    with pytest.raises(ValueError, match="no pictures"):
        pixsort.sheet([])

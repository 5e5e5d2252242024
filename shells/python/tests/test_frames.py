"""sort_clip() and travel()."""

import itertools
import weakref

import numpy as np
import pytest
from conftest import assert_same, picture
from PIL import Image

import pixsort


@pytest.fixture
def clip():
    whole = picture("coffee").resize((120, 80))
    return [whole.crop((x, 10, x + 60, 50)) for x in (0, 2, 2, 5)]


@pytest.mark.parametrize("options", [
    {}, dict(finish="clean", scale=2), dict(block=2), dict(radius=2), dict(streak="rows"),
    dict(streak="flow"), dict(reach=5), dict(target=picture("sketch"))], ids=" ".join)
def test_a_clip_is_the_commands(clip, command, tmp_path, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    command(*clip, "--sequence", "--out-dir", "out", *flags)
    frames = list(pixsort.sort_clip(clip, **options))
    assert len(frames) == len(clip)
    for number, frame in enumerate(frames):
        with Image.open(tmp_path / "out" / f"{number}.png") as expected:
            assert_same(frame, expected)


def test_a_ramp_runs_over_the_clip(clip):
    def assert_angles(frames, angles):
        for frame, given, angle in zip(list(frames), clip, angles):
            assert_same(frame, next(pixsort.sort_clip([given], streak=angle)))

    assert_angles(pixsort.sort_clip(clip, streak="0..90"), [0, 30, 60, 90])
    assert_angles(pixsort.sort_clip(clip, streak="0..90", bounce=True), [0, 45, 90, 45])
    assert_angles(pixsort.sort_clip((each for each in clip), streak="0..90", count=3),
                  [0, 45, 90, 90])
    with pytest.raises(ValueError, match="give count"):
        pixsort.sort_clip((each for each in clip), streak="0..90")


def test_a_clip_is_lazy_and_keeps_no_old_frames(pixels):
    given = []

    def endless():
        while True:
            frame = np.roll(pixels, len(given), 1).copy()
            given.append(weakref.ref(frame))
            yield frame

    results = pixsort.sort_clip(endless())
    assert not given
    for count, _ in enumerate(itertools.islice(results, 6), 1):
        assert len(given) == count and sum(each() is not None for each in given) <= 2


def test_a_clip_may_reuse_its_buffer_and_draw_on_results(clip):
    def reused(buffer):
        for frame in clip:
            buffer[:] = np.asarray(frame) / 255
            yield buffer

    for out, expected in zip(pixsort.sort_clip(reused(np.empty((40, 60, 3)))),
                             pixsort.sort_clip(map(np.asarray, clip))):
        assert_same(out, expected / 255)
        out[:] = expected[:] = 0


def test_a_bad_clip_is_refused(pixels):
    with pytest.raises(ValueError, match="frame 1 is 60x39"):
        list(pixsort.sort_clip([pixels, pixels[1:]], streak="rows"))
    with pytest.raises(ValueError, match="dither needs target"):
        pixsort.sort_clip([], dither=True)


@pytest.mark.parametrize("options", [
    {}, dict(streak="columns"), dict(block=5, scale=2), dict(shape=picture("heart"), fit=True)],
    ids=" ".join)
def test_travel_is_the_commands(photo, command, tmp_path, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)
             if word is not True]
    command(photo, *"--animate f/%d.png --motion travel --ease linear --frames 7".split(), *flags)
    frames = list(pixsort.travel(np.asarray(photo), 7, **options))
    floats = list(pixsort.travel(np.asarray(photo) / 255, 7, **options))
    assert len(frames) == len(floats) == 7
    for number, frame in enumerate(frames):
        with Image.open(tmp_path / "f" / f"{number}.png") as expected:
            assert_same(frame, expected)
        assert_same(floats[number], np.where(frame[..., 3:].all(2, keepdims=True),
                                             frame[..., :3] / 255, np.nan))


def test_travel_of_floats_has_exact_ends_and_only_their_values():
    random = np.random.default_rng(0)
    array = random.integers(1, 9, (20, 20)) / 10 + random.random((20, 20)) * 1e-9
    start, middle, end = pixsort.travel(array, [0, 0.5, 1])
    assert_same(start, array)
    assert_same(end, pixsort.sort(array))
    assert np.isin(middle, array).all()


def test_bad_times_are_refused(photo):
    with pytest.raises(ValueError, match="two ends"):
        pixsort.travel(photo, 1)
    with pytest.raises(ValueError, match="from 0 to 1"):
        next(pixsort.travel(photo, [1.5]))

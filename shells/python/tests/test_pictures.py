"""sort() and permutation(), against the command and on each kind of picture."""

import io
import tracemalloc

import numpy as np
import pytest
from conftest import assert_same, picture
from PIL import Image, ImageOps

import pixsort

MASK, SKETCH, HALO, HEART = map(picture, ["mask", "sketch", "halo", "heart"])

CASES = [
    ({}, ""),
    (dict(seed=2**64 - 1, effort="fast", space="oklab"),
     f"--seed {2**64 - 1} --effort fast --space oklab"),
    (dict(guide=SKETCH, finish="clean", strength=80),
     ["--guide", SKETCH, "--finish", "clean", "--strength", 80]),
    (dict(radius=(12, 1), reach="10%", edges="wrap"), "--radius 12:1 --reach 10% --edges wrap"),
    (dict(radius=("20%", 2)), "--radius 20%:2"),
    (dict(radius=np.int64(3), kernel="box", iters=50), "--radius 3 --kernel box --iters 50"),
    (dict(layout=("linear", 22.5), reverse=True), "--layout linear:22.5 --reverse"),
    (dict(layout="radial", reverse=False, mask=None), "--layout radial"),
    (dict(mask=MASK, invert_mask=True, framing="stretch"),
     ["--mask", MASK, "--invert-mask", "--framing", "stretch"]),
    (dict(mask=np.asarray(MASK.convert("L")) > 127), ["--mask", MASK]),
    (dict(fade=np.asarray(HALO) / 255), ["--fade", HALO]),
    (dict(target=SKETCH, dither=True, proximity=20),
     ["--target", SKETCH, "--dither", "--proximity", 20]),
    (dict(shape=HEART, fit=True), ["--shape", HEART, "--fit"]),
    (dict(streak="circles", centre=(0.25, 0.6), threshold=(0.2, 0.7), by="hue"),
     "--streak circles --centre 0.25,0.6 --threshold 0.2:0.7 --by hue"),
    (dict(streak=-22.5, threshold=("10%", "80%"), break_edges=0.2, max_length=9),
     "--streak -22.5 --threshold 10%:80% --break-edges 0.2 --max-length 9"),
    (dict(streak="rows", by=HALO, break_at=MASK),
     ["--streak", "rows", "--by", HALO, "--break-at", MASK]),
    (dict(block=4, scale=2), "--block 4 --scale 2"),
    (dict(shuffle=True, iters=0), "--shuffle --iters 0"),
    (dict(unique=True, columns=33), "--unique --columns 33"),
]


@pytest.mark.parametrize("options, flags", CASES, ids=[" ".join(case[0]) for case in CASES])
def test_options_give_the_commands_result(photo, result, options, flags):
    flags = flags.split() if isinstance(flags, str) else flags
    expected, order = result(photo, "out.png", *flags), result(photo, "out.npy", *flags)
    assert_same(pixsort.sort(photo, **options), expected)
    assert_same(pixsort.sort(np.asarray(photo), **options), expected)
    assert_same(pixsort.permutation(photo, **options), order)
    assert_same(pixsort.permutation(np.asarray(photo) / np.float32(255), **options), order)


def test_allrgb(result):
    expected = result("--allrgb", 9, "--target", SKETCH, "out.png")
    assert_same(pixsort.sort(allrgb=9, target=SKETCH), expected)
    assert_same(pixsort.permutation(allrgb=9), result("--allrgb", 9, "out.npy"))


def reopened(image, **saving):
    file = io.BytesIO()
    image.save(file, "PNG", **saving)
    return Image.open(file)


def with_alpha(image):
    alpha = np.full(image.size[::-1], 255, np.uint8)
    alpha[:9, :20], alpha[9, :20] = 0, 100
    image.putalpha(Image.fromarray(alpha))
    return image


def deep(photo):
    return Image.frombytes("I;16", photo.size,
                           (np.asarray(photo, "<u2") @ np.array([70, 150, 30], "<u2")).tobytes())


FORMS = {
    "1": lambda photo: photo.convert("1"),
    "L": lambda photo: photo.convert("L"),
    "L tRNS": lambda photo: reopened(photo.convert("L"), transparency=120),
    "LA": lambda photo: with_alpha(photo.convert("L")),
    "RGB tRNS": lambda photo: reopened(photo, transparency=photo.getpixel((5, 5))),
    "RGBA": with_alpha,
    "P": lambda photo: photo.quantize(40),
    "P of 4 bits": lambda photo: reopened(photo.quantize(12), bits=4),
    "P index": lambda photo: reopened(photo.quantize(40), transparency=3),
    "P tRNS": lambda photo: reopened(photo.quantize(40), transparency=b"\xff\0\x80\0"),
    "P RGBA": lambda photo: with_alpha(photo).quantize(40),
}


@pytest.mark.parametrize("form", FORMS)
def test_modes_give_the_commands_result(photo, result, form):
    image = FORMS[form](photo)
    assert_same(pixsort.sort(image), result(image, "out.png"))
    shaped = pixsort.sort(image, shape=HEART, fit=True)
    expected = result(image, "out.png", "--shape", HEART, "--fit")
    assert_same(shaped.convert("RGBA"), expected.convert("RGBA"))
    assert_same(reopened(shaped).convert("RGBA"), expected.convert("RGBA"))


def test_reindex(photo, result):
    image = FORMS["P tRNS"](photo)
    assert_same(pixsort.sort(image, reindex=True), result(image, "out.png", "--reindex"))


@pytest.mark.parametrize("mode", ["I;16", "I;16B", "I", "F", "CMYK", "PA", "YCbCr", "HSV", "RGBa",
                                  "La", "RGBX"])
def test_other_modes_keep_their_samples(photo, result, mode):
    if mode in ("I;16", "I;16B", "I", "F"):
        like = deep(photo)
        kind = {"I;16": "<u2", "I;16B": ">u2", "I": "i4", "F": "f4"}[mode]
        image = Image.frombytes(mode, photo.size, np.asarray(like).astype(kind).tobytes())
    elif mode == "PA":
        image = with_alpha(photo.quantize(40))
        like = image.convert("RGBA")
    elif mode.endswith("a"):
        image = with_alpha(photo).convert(mode.upper()).convert(mode)
        like = image.convert(mode.upper())
    else:
        image = photo.convert(mode)
        like = image.convert("RGB")
    samples, out = np.asarray(image), pixsort.sort(image)
    assert (out.mode, out.getpalette()) == (mode, image.getpalette())
    assert_same(np.asarray(out), samples.reshape(-1, *samples.shape[2:])[result(like, "out.npy")])


def test_an_image_keeps_its_profile_and_not_its_exif(photo):
    photo.info.update(icc_profile=b"profile", dpi=(300, 300), exif=b"location")
    assert pixsort.sort(photo).info == dict(icc_profile=b"profile", dpi=(300, 300))


@pytest.mark.parametrize("orientation", range(10))
def test_photographs_are_turned_upright(photo, result, tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    images = []
    for name, image in (("photo", photo), ("mask", MASK), ("guide", SKETCH)):
        image.save(tmp_path / f"{name}.png", exif=exif, dpi=(100, 200))
        images.append(reopened(image, exif=exif, dpi=(100, 200)))
    lying, mask, guide = images
    out = pixsort.sort(lying, mask=mask, guide=guide)
    expected = result(*"photo.png out.png --mask mask.png --guide guide.png".split())
    assert_same(out, expected)
    assert out.info["dpi"] == expected.info["dpi"] and not out.getexif()
    assert_same(pixsort.sheet([lying, mask], iters=0),
                result(*"photo.png mask.png --sheet out.png --iters 0".split()))
    # Arrays go with np.asarray(lying), which is not upright.
    upright, stored = ImageOps.exif_transpose(lying), np.asarray(lying)
    out = pixsort.sort(upright, mask=np.asarray(upright)[..., 0] > 140)
    assert_same(pixsort.sort(lying, mask=stored[..., 0] > 140), out)
    assert_same(stored.reshape(-1, 3)[pixsort.permutation(lying, mask=stored[..., 0] > 140)], out)
    assert pixsort.permutation(lying, shape=HEART, fit=True).min() == -1


def test_an_index_past_the_palette_is_as_pillow_shows_it():
    image = Image.frombytes("P", (8, 8), bytes([0, 1, 5, 1] * 16))
    image.putpalette([255, 0, 0, 0, 0, 255])
    assert_same(pixsort.sort(image).convert("RGB"), pixsort.sort(image.convert("RGB")))


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


VIEWS = {
    "cropped": lambda array: array[3:, 5:-2],
    "upside down": lambda array: array[::-1],
    "mirrored": lambda array: array[:, ::-1],
    "BGR": lambda array: array[..., ::-1],
    "stepped": lambda array: array[::2, ::3],
    "transposed": lambda array: array.transpose(1, 0, 2),
    "Fortran": np.asfortranarray,
    "one channel": lambda array: array[..., 1],
    "one row": lambda array: array[:1],
    "one column": lambda array: array[:, :1],
    "broadcast rows": lambda array: np.broadcast_to(array[0], array.shape),
    "broadcast channels": lambda array: np.broadcast_to(array[..., :1], array.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("kind", ["u1", "<u2", ">u2", ">f4", "i8"])
@pytest.mark.parametrize("view", VIEWS)
def test_strides_have_no_bearing(pixels, view, kind):
    wide = pixels.astype("u2") * 251
    array = VIEWS[view]((pixels if kind == "u1" else wide).astype(kind))
    before = array.copy()
    out = pixsort.sort(array, effort="fast")
    plain = pixsort.sort(np.array(array, "u1" if kind == "u1" else "u2", order="C"), effort="fast")
    assert_same(out, plain.astype(kind))
    assert_same(array, before)
    assert out.flags.writeable and not np.shares_memory(out, array)


def test_channels_first(pixels):
    planes = np.ascontiguousarray(pixels.transpose(2, 0, 1))
    assert_same(pixsort.sort(planes), pixsort.sort(pixels).transpose(2, 0, 1))


def test_bools(pixels):
    bits = pixels[..., 0] > 140
    assert_same(pixsort.sort(bits), pixsort.sort(Image.fromarray(bits)))


def test_whole_rows_are_not_copied():
    array = np.random.default_rng(0).integers(256, size=(512, 512, 4), dtype=np.uint8)[::-1, 8:]
    tracemalloc.start()
    pixsort.sort(array, streak="rows")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * array.nbytes  # the permutation is as large as the picture


@pytest.mark.parametrize("kind, least, most", [
    ("f2", 0, 1), ("f2", -60000, 60000), ("f4", 0, 1), ("f4", -3e38, 3e38), ("f4", 1e3, 1001),
    ("f8", -2.5, 3), ("f8", -1e308, 1e308), ("g", 0, 1), ("i1", -128, 127), ("i8", -9e18, 9e18)])
@pytest.mark.filterwarnings("error")
def test_other_numbers_come_back_exactly_and_sorted(kind, least, most):
    shares = np.random.default_rng(0).random((24, 24, 3))
    array = (least * (1 - shares) + most * shares).astype(kind)
    order = pixsort.permutation(array)
    assert sorted(order.flat) == list(range(24 * 24))
    assert_same(pixsort.sort(array), array.reshape(-1, 3)[order])
    assert pixsort.score(shares.reshape(-1, 3)[order]).distance < pixsort.score(shares).distance / 3


def test_nan_and_zero_alpha_stay_put_and_infinities_move(pixels):
    array = np.dstack([pixels / 255, np.ones(pixels.shape[:2])])
    array[:5, :, 3], array[5, :, 1], array[6, 0, 0], array[6, 1, 3] = 0, np.nan, np.inf, 1e-9
    order = pixsort.permutation(array, translucent="move")
    assert list(order[:6].flat) == list(range(6 * 60))
    assert order[6, 0] != 360 and order[6, 1] != 361


@pytest.mark.parametrize("kind", ["u1", "i2", "f4"])
@pytest.mark.parametrize("most", [100, 255])
def test_a_masked_array_comes_back_as_one(pixels, kind, most):
    masked = np.ma.masked_greater(pixels[..., 1].astype(kind), most)
    out = pixsort.sort(masked)
    assert_same(np.ma.getmaskarray(out), np.ma.getmaskarray(masked))
    assert out.dtype == kind
    assert_same(out.astype("f4").filled(np.nan), pixsort.sort(masked.astype("f4").filled(np.nan)))


@pytest.mark.parametrize("outlier", [60000.5, -9999, -3e38])
def test_an_outlier_does_not_flatten_the_other_floats(pixels, outlier):
    array = (pixels / 80).astype("f4")
    array[3, 3] = outlier
    out = pixels.reshape(-1, 3)[pixsort.permutation(array)]
    assert pixsort.score(out).distance < 1.25 * pixsort.score(pixsort.sort(pixels)).distance


@pytest.mark.parametrize("kind", ["u1", "u2", "i8"])
@pytest.mark.parametrize("name, options", [
    ("mask", dict(invert_mask=True)), ("fade", {}), ("shape", dict(fit=True)),
    ("break_at", dict(streak="rows"))])
def test_a_mask_of_0_and_1_is_black_and_white(pixels, kind, name, options):
    bits = pixels[..., 0] > 140
    assert_same(pixsort.sort(pixels, **{name: bits.astype(kind)}, **options),
                pixsort.sort(pixels, **{name: bits}, **options))


def test_floats_are_nan_outside_a_shape(pixels):
    shaped = pixsort.sort(pixels, shape=HEART, fit=True)
    expected = np.where(shaped[..., 3:], shaped[..., :3] / 255, np.nan)
    assert_same(pixsort.sort(pixels / 255, shape=HEART, fit=True), expected)


@pytest.mark.parametrize("bad, error, words", [
    (np.zeros(9), ValueError, "shape"), (np.zeros((9, 9, 9)), ValueError, "layout"),
    (np.zeros((0, 9)), ValueError, "limits"), (np.zeros((9, 9, 0)), ValueError, "shape"),
    (np.broadcast_to(0.5, (60000, 60000)), ValueError, "limits"),
    (Image.new("L", (0, 0)), ValueError, "limits"), (np.zeros((9, 9), complex), TypeError, "real"),
    ("photo.png", TypeError, "reads no files"), ({}, TypeError, "dict"),
    (None, ValueError, "no input")])
def test_bad_pictures_are_refused(bad, error, words):
    with pytest.raises(error, match=words):
        pixsort.sort(bad)


@pytest.mark.parametrize("kind", ["uint8", "float16", "bfloat16", "float32"])
def test_tensors(pixels, table, kind):
    torch = pytest.importorskip("torch")
    tensor = torch.from_numpy(pixels).permute(2, 0, 1)
    if kind != "uint8":
        tensor = (tensor / 255).to(getattr(torch, kind)).requires_grad_()
    out = pixsort.sort(tensor, mask=torch.ones(4, 6, dtype=torch.bool))
    order = torch.from_numpy(pixsort.permutation(tensor)).long()
    assert out.dtype == tensor.dtype and torch.equal(out, tensor.flatten(1)[:, order])
    numbers = torch.from_numpy(np.abs(table)).to(tensor.dtype)
    assert_same(pixsort.layout(numbers), pixsort.layout(numbers.float().numpy()))
    assert pixsort.sheet([tensor] * 4, cell=8, iters=0).shape == (3, 16, 16)

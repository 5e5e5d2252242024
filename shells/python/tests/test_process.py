"""Progress, signals, threads, forks, devices and memory.

PRETENDER names the library of tests/devices, which makes PoCL pose as a GPU.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import assert_same

import pixsort

ENDLESS = dict(radius=3, iters=10**9)
START = f"""
import multiprocessing, os, signal, threading, time, warnings
import numpy as np
import pixsort
noise = np.random.default_rng(0).integers(256, size=(48, 48, 3), dtype=np.uint8)
ENDLESS = {ENDLESS}
"""


def test_progress_rises_to_its_end_and_changes_nothing(pixels):
    seen = []
    out = pixsort.sort(pixels, radius=3, iters=500,
                       progress=lambda *counts: seen.append((*counts, threading.get_ident())))
    assert seen == sorted(seen) and (seen[0][0], seen[-1][0]) == (0, 500)
    assert {each[1:] for each in seen} == {(500, threading.get_ident())}
    assert_same(out, pixsort.sort(pixels, radius=3, iters=500))


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, SystemExit, RuntimeError])
def test_an_exception_in_progress_stops_the_sort(pixels, error):
    def progress(passes, total):
        if passes:
            raise error("mine")

    before = pixsort.sort(pixels)
    with pytest.raises(error, match="mine"):
        pixsort.sort(pixels, progress=progress, **ENDLESS)
    assert_same(pixsort.sort(pixels), before)


def test_progress_may_sort(pixels):
    inner = []
    outer = pixsort.sort(pixels, progress=lambda *_: inner.append(pixsort.sort(pixels)))
    assert_same(inner[0], outer)


def test_ctrl_c_is_never_dropped(script):
    """It comes at any moment: in one long sort, and among short ones, which are mostly Python."""
    assert script(START + """
works = [lambda: pixsort.sort(noise[:4, :4], streak="rows", threshold=(0, 1)),
         lambda: list(pixsort.travel(noise[:8, :8] / 255, 3, progress=lambda *_: None)),
         lambda: pixsort.layout(noise[0])]
for work in works:
    work()  # which may import, and an import can drop a signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
for work in works:
    for delay in np.random.default_rng(0).uniform(1e-5, 2e-3, 300):
        try:
            signal.setitimer(signal.ITIMER_REAL, delay)
            while signal.getitimer(signal.ITIMER_REAL)[0]:
                work()
            time.sleep(5)
            print("dropped")
        except KeyboardInterrupt:
            pass
signal.signal(signal.SIGINT, signal.default_int_handler)
for work in (lambda: pixsort.sort(noise, **ENDLESS),
             lambda: pixsort.score(np.tile(noise, (40, 40, 1)))):
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        work()
    except KeyboardInterrupt:
        print("stopped")
""") == "stopped\n" * 2


def test_python_runs_during_a_sort(script):
    """With so long an interval, this thread gets the GIL only if the other releases it."""
    script(START + """
import sys
sys.setswitchinterval(1000)
begun, ticks = threading.Event(), []
def progress(passes, total):
    begun.set()
    if ticks:
        raise SystemExit
thread = threading.Thread(target=lambda: pixsort.sort(noise, progress=progress, **ENDLESS))
thread.start()
begun.wait()
ticks.append(1)
thread.join()
""")


def test_threads_get_their_own_results(pixels, table):
    def work(seed):
        return pixsort.sort(pixels, seed=seed) if seed % 2 else pixsort.layout(table, seed=seed)

    with ThreadPoolExecutor(6) as pool:
        for seed, out in enumerate(list(pool.map(work, range(24)))):
            assert_same(out, work(seed))


def test_the_count_of_threads_has_no_bearing(pixels):
    pixsort.set_threads(1)
    alone = pixsort.sort(pixels)
    pixsort.set_threads(0)
    assert_same(alone, pixsort.sort(pixels))
    with pytest.raises(ValueError):
        pixsort.set_threads(-1)


@pytest.mark.parametrize("device", ["builtin", "opencl"])
def test_a_forked_child_sorts_while_its_parent_does(script, device):
    assert script(START + f"""
warnings.filterwarnings("ignore", ".*multi-threaded")
def work(seed):
    return pixsort.sort(noise, radius=3, iters=20, seed=seed).tobytes()
def on_opencl():
    try:
        pixsort.sort(noise, radius=3, iters=20, device="opencl")
    except RuntimeError as error:
        return "fork" in str(error)
expected = [pixsort.sort(noise, radius=3, iters=20, seed=seed, device={device!r}).tobytes()
            for seed in range(4)]
begun, done = threading.Event(), threading.Event()
def progress(passes, total):
    begun.set()
    if done.is_set():
        raise SystemExit
threading.Thread(target=pixsort.sort, args=[noise],
                 kwargs=dict(ENDLESS, device={device!r}, progress=progress)).start()
begun.wait()
try:
    for _ in range(3):
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map_async(work, range(4)).get(60) == expected
            assert {device!r} != "opencl" or pool.apply_async(on_opencl).get(60)
finally:
    done.set()
print("done")
""") == "done\n"


def test_it_needs_no_opencl(script):
    assert script(START + """
pixsort.sort(noise)
print("OpenCL" in open("/proc/self/maps").read(), *pixsort.devices())
""", runtimes=[]).startswith("False cpu: built-in")


def test_a_gpu_is_tried_once_it_would_repay_its_start(script):
    """This one is too small, so the notice shows when it was chosen."""
    notices = script(START + """
pixsort.set_threads(1)
large = np.tile(noise, (8, 8, 1))
expected = pixsort.sort(large, radius=3, iters=500, device="builtin")
for _ in range(12):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert np.array_equal(pixsort.sort(large, radius=3, iters=500), expected)
    print(*(each.message for each in caught))
""", runtimes=["pocl"], LD_PRELOAD=os.environ["PRETENDER"], PRETEND="small").splitlines()
    assert notices[0] == "" and notices[-1].startswith("passing over a device")
    assert "Pretender" in notices[-1]


def test_nothing_leaks(script):
    """The cycle collector is off, so memory must be freed as each call ends."""
    growth = script(START + """
import ctypes, gc
gc.disable()
class Usage(ctypes.Structure):
    _fields_ = [("words", ctypes.c_int * 10)]
libc = ctypes.CDLL(None)
libc.mallinfo.restype = Usage
def held():
    words = libc.mallinfo().words
    return words[4] + words[7]  # in maps of their own, and in the heap
def stop(passes, total):
    raise KeyError
def work():
    pixsort.sort(noise, mask=noise, effort="fast")
    pixsort.sheet([noise, noise // 2, noise // 3], cell=16, iters=0)
    pixsort.layout(noise[0], pins={3: (0, 0)})
    next(pixsort.travel(noise / 255, streak="rows"))
    next(pixsort.sort_clip([noise] * 2, streak="rows"))
    for options in (dict(progress=stop), dict(dither=True), dict(radius="wide")):
        try:
            pixsort.sort(noise, **options)
        except (KeyError, ValueError):
            pass
pixsort.set_threads(1)
for _ in range(10):
    work()
before = held()
for _ in range(50):
    work()
print((held() - before) // 50)
""")
    assert int(growth) < 1000  # bytes a round; a recipe alone has several times that


def test_a_result_outlives_all_else(pixels):
    corner = pixsort.sort(pixels.copy())[:5, :5]
    others = [pixsort.sort(np.roll(pixels, 1) // 2) for _ in range(3)]
    assert others and np.array_equal(corner, pixsort.sort(pixels)[:5, :5])

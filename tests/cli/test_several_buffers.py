"""--also, and depth as a 16-bit PNG."""
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from conftest import files_in
from samples import png, read_grey_16, read_pfm, write, write_obj, write_scene

# The box's front is 2.5 m away, and the top row sees the sky.
VIEW = "--size 8x8 --eye 0,0,3 --target 0,0,0"
QUICK = f"--renderer whitted {VIEW}"


@pytest.fixture(autouse=True)
def inputs(run):
    write_scene("scene.json")
    write_scene("other.json", objects=[{"shape": "box", "position": [0, 0, -1]}])


def test_one_render_fills_files_of_several_formats(run):
    run.succeeds(f"scene.json {QUICK} -o alone.png")
    run.succeeds(f"scene.json {QUICK} -o a.png --also depth16=d.png --also depth=d.pfm --also id={{buffer}}.pfm")
    assert Path("a.png").read_bytes() == Path("alone.png").read_bytes()
    assert read_pfm("id.pfm")[4, 4, 0] == 1
    assert read_grey_16("d.png")[4, 4] == 2500 and not read_grey_16("d.png")[0].any()
    assert np.array_equal(read_grey_16("d.png"), np.round(read_pfm("d.pfm")[..., 0].astype(float) * 1000))


def test_depth_past_the_range_is_zero_with_one_warning(run):
    run.succeeds(f"scene.json other.json {QUICK} --show depth16 -o {{name}}.png --depth-scale 20000")
    assert read_grey_16("scene.png")[4, 4] == 50000
    assert read_grey_16("other.png")[4, 4] == 0
    assert run.said.count("beyond 3.27675 m") == 1


@pytest.mark.parametrize("renderer", ["whitted", "path"])
def test_each_scene_of_a_batch_gets_its_own(run, renderer):
    run.succeeds(f"scene.json other.json {VIEW} --renderer {renderer} --spp 1 -o {{name}}.jpg "
                 "--also depth16={name}.png")
    assert [read_grey_16(name)[4, 4] for name in ("scene.png", "other.png")] == [2500, 3500]


def test_resuming_makes_a_frame_that_lacks_a_file_or_has_another_scale(run):
    words = f"scene.json {QUICK} --frames 0-1 -o p#.png --also depth16=d#.png --resume"
    run.succeeds(words)
    kept = os.stat("p0.png").st_ino
    os.remove("d1.png")
    run.succeeds(words)
    assert read_grey_16("d1.png")[4, 4] == 2500 and os.stat("p0.png").st_ino == kept
    run.succeeds(f"{words} --depth-scale 256")
    assert read_grey_16("d0.png")[4, 4] == 640


def test_a_video_may_have_images_beside_it(run):
    run.succeeds(f"scene.json {QUICK} --frames 0-1 -o v.mp4 --also depth16=d#.png")
    assert b"ftyp" in Path("v.mp4").read_bytes()[:12] and not os.path.exists("v.mp4.frames")
    assert [read_grey_16(f"d{frame}.png")[4, 4] for frame in (0, 1)] == [2500, 2500]


def test_an_interrupted_render_replaces_none_of_them(run):
    write("d.png", "earlier")
    words = f"scene.json --renderer path {VIEW} --set checkpoint.seconds=0.01 -o a.png --also depth16=d.png"
    assert run.stop_at(f"{words} --spp 16000000", "a.png.checkpoint", signal.SIGINT) == 1
    assert Path("d.png").read_text() == "earlier" and read_grey_16("d.partial.png")[4, 4] == 2500


@pytest.mark.parametrize("words, cause", [
    ("scene.json -o a.png --also depth", "BUFFER=FILE"),
    ("scene.json -o a.png --also dpeth=d.pfm", 'did you mean "depth"'),
    ("scene.json -o a.png --also depth=d.txt", "must end in"),
    ("scene.json -o a.png --also depth16=d.jpg", "is written as .png"),
    ("scene.json -o a.png --also picture=p.pfm", "is written as .png or .jpg"),
    ("scene.json -o a.png --also depth=./a.png", "already written by --output"),
    ("scene.json -o a.png --also depth=d.png --depth-scale 10", "depth16"),
    ("scene.json -o a.png --also depth16=d.png --depth-scale 0", "--depth-scale"),
    ("scene.json -o a.png --also depth=missing/d.pfm", "missing"),
    ("scene.json -o a#.png --frames 0-1 --also depth=d.pfm", "needs ####"),
    ("scene.json -o a#.png --frames 0-1 --also depth=d.mp4", "only --output can be a video"),
    ("scene.json other.json -o {name}.png --also depth=d.pfm", "{name}"),
    ("crate.obj -o a.png --also depth16=crate.png", "which this render reads"),
    ("scene.json crate.obj -o {name}.jpg --also depth16={name}.png", "which this render reads"),
])
def test_a_wrong_call_writes_nothing(run, words, cause):
    write_obj("crate.obj", "crate.png")
    write("crate.png", png(200, 10, 10))
    before = files_in()
    assert run(f"{words} {QUICK}") != 0
    assert cause in run.said
    assert files_in() == before

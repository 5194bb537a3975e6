"""Many scenes in one call, and the framing of a product shot."""
import json
import os
from pathlib import Path

import numpy as np
import pytest

from conftest import files_in
from samples import png, read_pfm, write, write_obj, write_scene

QUICK = "--renderer whitted --size 16x16 --set tracer.backend=cpu"


@pytest.fixture(autouse=True)
def models(run):
    for name, color in ("red", (200, 10, 10)), ("green", (10, 200, 10)), ("blue", (10, 10, 200)):
        write_obj(f"{name}.obj", f"{name}_paint.png")
        write(f"{name}_paint.png", png(*color))


@pytest.mark.parametrize("options", [QUICK, f"{QUICK} --renderer path --spp 2", f"{QUICK} --frames 3"])
def test_a_bad_file_is_reported_and_the_rest_are_as_if_alone(run, options):
    write("bad.glb", "glTF and no more")
    options += " ground=shadow" if options == QUICK else ""
    assert run(f"red.obj bad.glb green.obj absent.ply blue.obj -o {{name}}.png --stats times.json {options}") == 1
    assert "bad.glb" in run.said and "absent.ply" in run.said and "2 of 5" in run.said
    assert len(json.loads(Path("times.json").read_text())["frames"]) == 3
    assert not os.path.exists("bad.png")
    for name in "red", "green", "blue":
        run.succeeds(f"{name}.obj -o {{name}}_alone.png {options}")
        assert Path(f"{name}.png").read_bytes() == Path(f"{name}_alone.png").read_bytes()
    assert Path("red.png").read_bytes() != Path("blue.png").read_bytes()


@pytest.mark.parametrize("words, cause", [
    ("red.obj green.obj -o out.png", "{name}"),
    ("red.obj green.obj other/red.obj -o {name}.png", "red.obj and other/red.obj"),
    ("blue_paint.obj red.obj blue.obj -o {name}.png", "blue_paint.png, which this render reads"),
    ("red.obj green.obj -o {name}.png --stats green.obj", "green.obj, which this render reads"),
    ("red.obj -o {name}.png ground=shadow", "--set"),
    ("red.obj green.obj -o {name}.png --show dpeth", "depth"),
])
def test_a_wrong_call_writes_nothing(run, words, cause):
    write_obj("other/red.obj", "none.png")
    write_obj("blue_paint.obj", "red_paint.png")
    before = files_in()
    assert run(f"{words} {QUICK}") == 2
    assert cause in run.said
    assert files_in() == before


def test_no_model_takes_an_earlier_picture_for_its_missing_texture(run):
    write_obj("late.obj", "red.png")
    assert run(f"red.obj late.obj -o {{name}}.png {QUICK}") == 1
    assert "late.obj" in run.said and "red.png" in run.said
    assert os.path.exists("red.png") and not os.path.exists("late.png")


def buffer_of(run, scene, buffer, settings):
    run.succeeds(f"{scene} -o out.pfm --show {buffer} --renderer whitted --size 200x100 --set {settings}")
    return read_pfm("out.pfm")


def test_a_margin_is_exact_and_overrides_the_files_camera(run):
    write_scene("box.json", objects=[{"shape": "box", "size": [1, 2, 1]}])
    rows, columns = np.nonzero(buffer_of(run, "box.json", "depth", "framing.margin=0.2 ground=shadow")[..., 0])
    assert abs(rows.min() - 20) <= 1 and abs(rows.max() - 79) <= 1
    assert abs(columns.min() + columns.max() - 199) <= 1


@pytest.mark.parametrize("settings, to_eye", [
    ("framing.azimuth=90 framing.elevation=0", [1, 0, 0]),
    ("framing.azimuth=-150 framing.elevation=60", [-0.25, 0.866, -0.433]),
    ("framing.elevation=90", [0, 1, 0]),
    ("framing.azimuth=0 framing.elevation=30 up=z", [0, -0.866, 0.5]),
])
def test_the_middle_of_a_ball_faces_the_angles_given(run, settings, to_eye):
    write_scene("ball.json", objects=[{"shape": "sphere"}])
    normal = buffer_of(run, "ball.json", "normal", settings)[49:51, 99:101].mean(axis=(0, 1))
    assert normal == pytest.approx(to_eye, abs=0.02)


def test_framing_on_gives_the_picture_of_a_scene_with_no_camera(run):
    write_scene("with.json")
    write_scene("without.json", cameras=[])
    framed = buffer_of(run, "without.json", "depth", "framing=auto")
    assert np.array_equal(buffer_of(run, "with.json", "depth", "framing=on"), framed)
    assert not np.array_equal(buffer_of(run, "with.json", "depth", "framing=auto"), framed)

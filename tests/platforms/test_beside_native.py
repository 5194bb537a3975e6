"""Another platform's program beside the native one. scripts/check-platforms names them in the environment."""
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

NATIVE = [os.environ["RUSHLIGHT_PROGRAM"]]
OTHER = shlex.split(os.environ["RUSHLIGHT_OTHER_COMMAND"])
CORNELL = "demo:cornell --renderer path --size 48x48 --set device=cpu"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "flat/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def render(program, words, output):
    subprocess.run([*program, "render", *words.split(), "-o", output], check=True, timeout=600)
    return cv2.imread(output, cv2.IMREAD_UNCHANGED)


def assert_within_one_level(picture, other):
    assert picture.shape == other.shape and picture[..., :3].std() > 5
    assert np.abs(picture.astype(int) - other).max() <= 1


@pytest.mark.parametrize("words", ["demo:dungeon", "demo:dungeon --time 2.5", "demo:dungeon --time 11", "world.ldtk"])
def test_a_map_is_lit_alike(words):
    assert_within_one_level(render(NATIVE, words, "native.png"), render(OTHER, words, "other.png"))


def test_the_whitted_tracer_gives_the_same_picture():
    words = "demo:cornell --renderer whitted --size 96x96 --set device=cpu"
    assert_within_one_level(render(NATIVE, words, "native.png"), render(OTHER, words, "other.png"))


def test_a_film_that_was_begun_natively_resumes():
    render(NATIVE, f"{CORNELL} --spp 4 --film begun.film", "begun.png")
    shutil.copy("begun.film", "other.png.checkpoint")
    resumed = render(OTHER, f"{CORNELL} --spp 8 --resume", "other.png")
    assert not list(Path().glob("other.png.checkpoint*"))  # One that was not used would have been set aside.
    assert_within_one_level(render(NATIVE, f"{CORNELL} --spp 8", "native.png"), resumed)

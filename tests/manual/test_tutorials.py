"""Follows each tutorial as a reader would, and checks what it says of its pictures."""
import os
import re
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

PROJECT = Path(__file__).resolve().parents[2]
BLUE, GREEN, RED, ALPHA = range(4)


@pytest.fixture(autouse=True)
def reader(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(PROJECT / "build"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


def follow(name):
    text = (PROJECT / f"docs/tutorial-{name}.md").read_text(encoding="utf-8")
    for before, language, code in re.findall(r"(.*?)```(\w+)\n(.*?)```", text, re.S):
        if language == "sh":
            subprocess.run(["bash", "-ec", code], cwd=PROJECT if "In Rushlight's folder" in before else ".", check=True)
        else:
            file = Path(re.search(r"Save this [\w ]*as `(.*?)`", before)[1])
            file.parent.mkdir(exist_ok=True)
            file.write_text(code, encoding="utf-8")


def picture(name):
    return cv2.imread(name, cv2.IMREAD_UNCHANGED).astype(float)


def warmth(name):
    pixels = picture(name)
    return pixels[..., RED].mean() / pixels[..., BLUE].mean()


def test_light_a_game():
    follow("game")
    assert np.abs(picture("frame_15.png") - picture("frame_0.png")).max() > 50
    assert warmth("frame_30.png") > 1.2 * warmth("frame_15.png")


def test_render_a_catalogue():
    follow("catalogue")
    for name in ("white/ring.png", "white/tin.png", "cover.png"):
        assert (picture(name)[0] == 255).all() and picture(name).min() < 128
    assert warmth("white/ring.png") > 1 > warmth("white/tin.png")
    assert picture("tin.png")[0, 0, ALPHA] == 0 and picture("tin.png")[200, 200, ALPHA] == 255


def test_light_a_pixel_art_map():
    follow("pixel-art")
    night = picture("night.png")
    assert night.shape[:2] == (540, 960)
    under_the_torch, in_the_cone = night[190:210, 230:250].mean((0, 1)), night[290:310, 820:840].mean((0, 1))
    assert under_the_torch[RED] > under_the_torch[BLUE] and in_the_cone[BLUE] > in_the_cone[RED]
    assert (picture("night_00.png") != picture("night_29.png")).any()

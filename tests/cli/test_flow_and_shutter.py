"""--show flow and --shutter."""
import json
from pathlib import Path

import numpy as np
import pytest

from samples import read_pfm, write, write_scene

# A pixel is 0.1 m at the bar, which is 4 wide. The camera passes it at 2.4 m a second.
PASSING = "scene.json --size 32x8 --fov 11.421186 --camera-path walk.json --renderer whitted"
X = np.arange(32) - 15.5


@pytest.fixture(autouse=True)
def inputs(run):
    glow = {"base_color": [0, 0, 0], "specular": 0, "emission": [1, 1, 1]}
    write_scene("scene.json", lights=[], settings={"environment.color": [0, 0, 0]}, objects=[
        {"shape": "box", "size": [0.4, 9, 0.001], "material": glow}])
    write("walk.json", json.dumps({"keys": [
        {"time": time, "eye": [2.4 * (time - 2), 0, 4], "target": [2.4 * (time - 2), 0, 0]} for time in range(5)]}))


@pytest.mark.parametrize("fps", [4, 8])
def test_flow_leads_to_the_next_frame(run, fps):
    run.succeeds(f"{PASSING} --fps {fps} --frames {2 * fps}-{2 * fps + 1} --show flow -o flow#.pfm")
    for frame in range(2):
        expected = np.where(abs(X + frame * 24 / fps) < 2, -24 / fps, 0)
        assert read_pfm(f"flow{2 * fps + frame}.pfm")[4, :, 0] == pytest.approx(expected, abs=0.01)


def test_a_shutter_blurs_along_the_cameras_path(run):
    run.succeeds(f"{PASSING} --frames 60-60 --shutter 0.5 --spp 256 -o blurred.pfm")
    assert read_pfm("blurred.pfm")[..., 0].mean(0) == pytest.approx(np.clip(8 - abs(X), 0, 4) / 12, abs=0.02)


def test_frames_of_another_shutter_are_not_resumed(run):
    job = f"{PASSING} --frames 60-61 --resume -o f#.pfm"
    run.succeeds(job)
    sharp = Path("f60.pfm").read_bytes()
    run.succeeds(f"{job} --shutter 0.5")
    assert Path("f60.pfm").read_bytes() != sharp

"""Tints, masks, decals and billboards, through the C API."""
import math
from typing import Any

import numpy as np
import pytest

import rushlight as rl

CAMERA = rl.OrthographicCamera(height=4).look_at((0, 0, 5), (0, 0, 0))


def wall() -> rl.Scene:
    scene = rl.Scene()
    scene.settings.update({"environment.studio": "off", "tracer.backend": "cpu"})
    scene.add(rl.Object(rl.Box((9, 9, 1)), rl.Material(base_color=(0.8, 0.8, 0.8), specular=0), position=(0, 0, -1)))
    scene.add(rl.DirectionalLight(direction=(0, 0, -1), intensity=math.pi))
    return scene


def light_of(scene: rl.Scene, camera: rl.Camera = CAMERA) -> Any:
    return rl.Renderer("whitted").render_still(scene, (4, 4), camera=camera, buffers=["light"]).light[2, 2, :3]


def test_tints_and_masks() -> None:
    scene = wall()
    scene.objects[0].update(tint=(1, 0.5, 0), layers=2)
    assert light_of(scene) == pytest.approx((0.8, 0.4, 0), abs=0.01)
    assert not light_of(scene, rl.OrthographicCamera(height=4, layer_mask=1).look_at((0, 0, 5), (0, 0, 0))).any()
    scene.lights[0].layer_mask = 1
    assert not light_of(scene).any()


def test_the_cpu_says_that_it_cannot_draw_decals_or_billboards() -> None:
    scene = wall()
    decal = scene.add(rl.Decal(rl.Material(), normal=(0, 0, 1), size=(0.5, 0.25), parent=scene.objects[0]))
    assert scene.decals == [decal] and tuple(decal.size) == (0.5, 0.25)
    with pytest.raises(rl.InvalidArgumentError, match="decals: the CPU's ray tracers cannot draw them"):
        light_of(scene)
    scene.remove(scene.objects[0])
    assert not scene.decals

    smoke = scene.add(rl.Billboards(opacity=0.5))
    smoke.set_arrays(np.zeros((3, 3), np.float32), sizes=[1, 2, 3], frames=np.arange(3))
    assert scene.billboards == [smoke] and smoke.opacity == 0.5
    with pytest.raises(rl.InvalidArgumentError, match="billboards: the CPU's ray tracers cannot draw them"):
        light_of(scene)
    smoke.set_arrays([])
    assert not light_of(scene).any()


@pytest.mark.parametrize("arrays, message", [
    ({"sizes": [1, 2, 3]}, r"sizes: must have shape \(2,\)"),
    ({"sizes": [1, math.nan]}, r"sizes\[1\]"),
    ({"colors": [(0, 0, 0), (0, 2, 0)]}, r"colors\[1\]"),
    ({"frames": [0, -1]}, "frames: must be whole numbers")])
def test_a_bad_array_is_named(arrays: dict[str, Any], message: str) -> None:
    with pytest.raises(rl.InvalidArgumentError, match=message):
        rl.Scene().add(rl.Billboards()).set_arrays(np.zeros((2, 3)), **arrays)

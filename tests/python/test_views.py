import ctypes
import gc

import numpy as np
import pytest

import rushlight as rl
from rushlight._dlpack import GpuArray


@pytest.fixture(name="scene")
def floor_under_a_sky():
    scene = rl.Scene()
    scene.add(rl.Object(rl.Quad((40, 40)), rl.Material(base_color=(0.5, 0.5, 0.5), roughness=1, specular=0), id=7))
    scene.settings["environment.color"] = (10, 10, 10)
    return scene


def looking_down(height):
    return rl.PerspectiveCamera(position=(0, height, 0), rotation=(-0.5**0.5, 0, 0, 0.5**0.5))


def render(scene, cameras, size=(6, 4), **options):
    return rl.Renderer("path").render_views(scene, size, cameras, samples=8, **options)


def test_buffers_gain_a_leading_axis_and_outlive_their_frames(scene):
    frames = render(scene, map(looking_down, (1, 2, 3)), buffers=["light", "depth", "id"])
    light, depth, ids = frames.light, frames.depth, frames["id"]
    assert len(frames) == 3 and np.allclose(frames[-1].depth, 3) and len(list(frames)) == 3
    del frames
    gc.collect()
    assert light.shape == (3, 4, 6, 4) and np.allclose(light[..., :3], 5, rtol=0.02)
    assert np.allclose(depth, np.reshape([1, 2, 3], (3, 1, 1)))
    assert ids.shape == (3, 4, 6) and (ids == 7).all()


def test_a_view_has_its_own_size_settings_and_exposure(scene):
    dim = {"environment.color": (2.5, 2.5, 2.5)}
    frames = render(scene, [looking_down(1), rl.View(looking_down(1), (3, 5), dim),
                            rl.View(looking_down(1), settings=dim, exposure_from=0)])
    assert frames[1].picture.shape == (5, 3, 4)
    assert np.allclose(frames.exposure - frames.exposure[0], [0, -2, 0], atol=0.1)
    assert frames[1].stats.exposure == frames.exposure[1]
    with pytest.raises(rl.InvalidArgumentError, match="differ in size"):
        frames.picture


def test_poses_are_the_cameras_that_they_stand_for(scene):
    eyes = np.random.default_rng(2).uniform((-3, 1, -3), (3, 3, 3), (5, 3))
    lens = {"fx": 9, "fy": 9, "cx": 3, "cy": 2, "size": (7, 5)}
    posed = render(scene, rl.Poses.look_at(rl.CalibratedCamera(**lens), eyes, (1, 0, 0)), None, buffers=["position"])
    listed = render(scene, [rl.CalibratedCamera(**lens).look_at(eye, (1, 0, 0)) for eye in eyes], None,
                    buffers=["position"])
    assert posed.position.shape == (5, 5, 7, 3)
    assert np.allclose(posed.position[:, 2, 3], (1, 0, 0), atol=1e-5)
    assert np.allclose(posed.position, listed.position, atol=1e-4)


def test_a_tensor_is_the_buffer_itself_and_outlives_its_frames(scene):
    frames = render(scene, [looking_down(1), looking_down(2)], buffers=["depth"])
    # With no CUDA here, it hands over host memory by the same protocol.
    array = GpuArray(frames._stacks, "depth", (2, 4, 6), np.dtype("float32"), 0)
    assert ctypes.pythonapi.PyCapsule_IsValid(ctypes.py_object(array.__dlpack__()), b"dltensor")
    taken = np.from_dlpack(array)
    assert np.shares_memory(taken, frames.depth)
    del frames, array
    gc.collect()
    assert taken.shape == (2, 4, 6) and np.allclose(taken[1], 2)


@pytest.mark.parametrize("cameras, message", [
    ([], "at least one"), (looking_down(1), "must be a list"), ([looking_down(1), None], r"views\[1\]: camera"),
    ([rl.View(looking_down(1), settings={"shadow": "on"})], r"views\[0\].*shadows"),
    ([rl.View(looking_down(1), exposure_from=-1)], "earlier view"), ([rl.View(looking_down(1), (0, 0))], "size"),
    (rl.Poses(looking_down(1), np.zeros((2, 3)), np.ones((3, 4))), "a rotation for each"),
    (rl.Poses(looking_down(1), [(0, 1, 0), (0, np.nan, 0)], [(0, 0, 0, 1)] * 2), r"views\[1\]: camera")])
def test_mistakes_name_the_view(scene, cameras, message):
    with pytest.raises(rl.InvalidArgumentError, match=message):
        render(scene, cameras)

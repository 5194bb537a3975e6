"""Rendering to arrays, threads, Ctrl-C and memory."""
import _thread
import ctypes
import gc
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rushlight as rl

SIZE = (24, 16)
ABOVE = rl.OrthographicCamera(height=4).look_at((0, 3, 0), (0, 0, 0))


@pytest.fixture(scope="module")
def realtime() -> rl.Renderer:
    return rl.Renderer()


def floor_in_sun() -> rl.Scene:
    """It fills the right half of the view from ABOVE."""
    scene = rl.Scene()
    scene.settings.update({"device": "cpu", "antialiasing": "none", "indirect": False, "quality": "low"})
    scene.add(rl.Object(rl.Quad((20, 20)), rl.Material(base_color=(0.5, 0.5, 0.5), specular=0), (10, 0, 0), id=7))
    scene.add(rl.DirectionalLight(intensity=10))
    return scene


@pytest.mark.parametrize("kind", ["realtime", "whitted", "path"])
def test_buffers_hold_real_values_and_outlive_all_else(kind: str, realtime: rl.Renderer) -> None:
    renderer = realtime if kind == "realtime" else rl.Renderer(kind)
    frame = renderer.render_still(floor_in_sun(), SIZE, camera=ABOVE, buffers=["light", "depth", "normal", "id"])
    light, depth, normal, ids = frame.light, frame.depth, frame.normal, frame.id
    with pytest.raises(rl.InvalidArgumentError, match="name it in buffers"):
        frame.picture
    del frame, renderer
    gc.collect()
    assert (ids.dtype, ids.shape, ids[8, 2], ids[8, 20]) == (np.uint32, (16, 24), 0, 7)
    assert (depth[8, 2], depth[8, 20]) == pytest.approx((0, 3), abs=1e-4)
    assert normal[8, 20] == pytest.approx([0, 1, 0], abs=2e-3)
    assert light[8, 20, 0] == pytest.approx(0.5 * 10 / math.pi, rel=0.01)


def test_motion_is_in_pixels(realtime: rl.Renderer) -> None:
    scene = floor_in_sun()
    realtime.render_still(scene, SIZE, camera=ABOVE)
    scene.objects[0].position = (10.5, 0, 0)  # There are 4 pixels to the metre.
    assert realtime.render_frame(scene, SIZE, camera=ABOVE, buffers=["motion"]).motion[8, 20] == pytest.approx(
        [2, 0], abs=0.02)


def test_each_view_has_the_motion_since_its_own_last_frame(realtime: rl.Renderer) -> None:
    scene = floor_in_sun()
    for view in (0, 7):
        realtime.render_still(scene, SIZE, camera=ABOVE, view=view)
    for x, view, pixels in ((10.5, 0, 2), (11, 0, 2), (11, 7, 4)):
        scene.objects[0].position = (x, 0, 0)
        frame = realtime.render_frame(scene, SIZE, camera=ABOVE, buffers=["motion"], view=view)
        assert frame.motion[8, 20] == pytest.approx([pixels, 0], abs=0.02)
    with pytest.raises(rl.InvalidArgumentError, match="view"):
        realtime.render_frame(scene, SIZE, view=2**32)


def test_a_frame_saves_itself_and_shows_in_a_notebook(tmp_path: Path) -> None:
    frame = rl.Renderer("whitted").render_still(floor_in_sun(), SIZE, buffers=["picture", "depth"])
    frame.save(tmp_path / "a.png")
    frame.save(tmp_path / "a.pfm", "depth")
    assert frame._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert np.array_equal(rl.Scene().load_texture(tmp_path / "a.png").image, frame.picture)
    assert (tmp_path / "a.pfm").read_bytes().endswith(frame.depth[0].tobytes())


def test_ctrl_c_stops_a_long_render_and_the_renderer_goes_on() -> None:
    scene, renderer = floor_in_sun(), rl.Renderer("path")
    threading.Timer(0.3, _thread.interrupt_main).start()  # It runs only if the render lets go of the GIL.
    with pytest.raises(KeyboardInterrupt):
        renderer.render_still(scene, (256, 256), camera=ABOVE, samples=4096)
    assert renderer.render_still(scene, SIZE, camera=ABOVE, buffers=["id"]).id[8, 20] == 7


def test_a_still_is_the_same_after_other_work_and_beside_another_renderer(realtime: rl.Renderer) -> None:
    scene = floor_in_sun()
    scene.settings.update({"antialiasing": "taa", "indirect": True})  # These remember earlier frames.
    ball = scene.add(rl.Object(rl.Sphere(segments=12), position=(1, 0.5, 0)))
    scene.add(rl.PointLight(position=(2, 1, 1), range=5))
    expected = realtime.render_still(scene, SIZE, camera=ABOVE).picture
    for step in (1, 2, 0):
        ball.position = (1 + step, 0.5, 0)
        realtime.render_frame(scene, SIZE, camera=rl.PerspectiveCamera().look_at((step, 2, 3), (0, 0, 0)))
    with ThreadPoolExecutor(2) as pool:
        pictures = pool.map(lambda renderer: [renderer.render_still(scene, SIZE, camera=ABOVE).picture for _ in "ab"],
                            [realtime, rl.Renderer()])
    assert np.all(np.array(list(pictures)) == expected)


def heap_bytes() -> int:
    class Usage(ctypes.Structure):
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    report = ctypes.CDLL(None).mallinfo2
    report.restype = Usage
    gc.collect()
    counts = report().counts
    return counts[4] + counts[7]  # Mapped, and in use on the heap.


@pytest.mark.parametrize("kind", ["realtime", "whitted"])
def test_adding_and_removing_leaves_memory_flat(kind: str, realtime: rl.Renderer) -> None:
    scene, renderer = floor_in_sun(), realtime if kind == "realtime" else rl.Renderer(kind)
    corners, image = np.random.default_rng(1).random((300, 3)), np.zeros((32, 32, 4), np.uint8)

    def churn(rounds: int) -> tuple[int, int]:
        for number in range(rounds):
            mesh, texture = rl.Mesh(corners), rl.Texture(image)
            material = rl.Material(base_color_map=texture)
            parts = [scene.add(rl.Object(mesh, material)), scene.add(rl.PointLight()), material, mesh, texture]
            if number % 100 == 0:
                gpu_bytes = renderer.render_frame(scene, SIZE, camera=ABOVE).stats.gpu_bytes
            for part in parts:
                scene.remove(part)
        return heap_bytes(), gpu_bytes

    heap, gpu = churn(1000)
    later_heap, later_gpu = churn(2000)
    assert later_gpu <= gpu
    assert later_heap - heap < 100_000  # One round's mesh and texture take 9 kB.


def test_a_calibrated_camera_gives_the_picture_its_size() -> None:
    scene, renderer = rl.Scene(), rl.Renderer("whitted")
    camera = rl.CalibratedCamera(fx=20, fy=20, cx=11.5, cy=7.5, size=(24, 16))
    assert renderer.render_still(scene, camera=camera).picture.shape == (16, 24, 4)
    scene.add(camera)
    assert renderer.render_frame(scene).picture.shape == (16, 24, 4)
    assert renderer.render_still(scene, (12, 8)).picture.shape == (8, 12, 4)


def test_an_alpha_below_one_blends_as_in_a_scene_file() -> None:
    scene = rl.Scene()
    scene.settings["background"] = (0, 0, 1)
    veil = rl.Material(base_color=(1, 0, 0), alpha=0.25, unlit=True)
    scene.add(rl.Object(rl.Quad(), veil))
    light = rl.Renderer("whitted").render_still(scene, (9, 9), buffers=["light"]).light
    np.testing.assert_allclose(light[4, 4], (0.25, 0, 0.75, 1), atol=1e-6)

    later = scene.add(rl.Material())
    assert later.alpha_mode == "opaque"
    later.alpha = 0.5
    assert later.alpha_mode == "blend"
    assert scene.add(rl.Material(alpha=0.5, alpha_mode="opaque")).alpha_mode == "opaque"
    assert scene.add(rl.Material(alpha_cutoff=0.5)).alpha_mode == "mask"


def test_the_id_buffer_has_the_numbers_that_parts_read_back() -> None:
    scene = rl.Scene()
    parts = [scene.add(rl.Object(rl.Box(), position=(-2, 0, 0))), scene.add(rl.Object(rl.Box(), id=1)),
             scene.add(rl.SphereLight(position=(2, 0, 0), radius=0.5))]
    camera = rl.OrthographicCamera(height=2).look_at((0, 0, 5), (0, 0, 0))
    numbers = rl.Renderer("whitted").render_still(scene, (3, 1), camera=camera, buffers=["id"]).id[0].tolist()
    assert numbers == [part.id for part in parts] and len({0, *numbers}) == 4

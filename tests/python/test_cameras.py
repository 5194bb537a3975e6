"""Lenses against OpenCV and closed forms, in every renderer."""
import functools
import math
import os
from typing import Any

import cv2
import numpy as np
import pytest

import rushlight as rl

pytestmark = pytest.mark.filterwarnings("ignore::rushlight.RushlightWarning")  # Of a software driver.

SIZE = (128, 96)
COEFFICIENTS = [-0.21, 0.06, 0.004, -0.006, -0.004, 0.03, 0.01, 0.002, 0.005, -0.002, -0.004, 0.001, 0.04, -0.03]
LENSES = ["4", "5", "8", "12", "14", "fisheye", "panorama"]
# A software driver takes a minute over the GPU's tracers, so they are tested only on request.
RENDERERS = ["realtime", "whitted cpu", "path cpu"]
if os.environ.get("RUSHLIGHT_TEST_GPU_LENSES"):
    RENDERERS += ["whitted vulkan", "path vulkan"]
EYE = np.array([0.3, 0.2, -0.1])
# From OpenCV's camera space to the world, for a camera that looks along +X with +Y up.
AXES = np.array([[0.0, 0, 1], [0, -1, 0], [1, 0, 0]])


def camera_of(lens: str) -> Any:
    camera: rl.Camera = rl.EquirectangularCamera()
    if lens == "fisheye":
        camera = rl.CalibratedCamera(fx=43, fy=44, cx=62.3, cy=48.6, fisheye=True,
                                     distortion=(-0.03, 0.008, -0.002, 0.0003))
    elif lens != "panorama":
        camera = rl.CalibratedCamera(fx=90, fy=93, cx=62.3, cy=48.6, distortion=COEFFICIENTS[:int(lens)])
    return camera.look_at(tuple(EYE), tuple(EYE + AXES[:, 2]))


def expected_pixels(camera: Any, points: Any) -> Any:
    local = np.ascontiguousarray((points.reshape(-1, 1, 3) - EYE) @ AXES)
    if isinstance(camera, rl.EquirectangularCamera):
        x, y, z = local.T
        shares = np.stack([np.arctan2(x, z) / (2 * math.pi), np.arctan2(y, np.hypot(x, z)) / math.pi], -1)
        pixels = (shares + 0.5) * SIZE - 0.5
    else:
        matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
        project = cv2.fisheye.projectPoints if camera.fisheye else cv2.projectPoints
        pixels = project(local, np.zeros(3), np.zeros(3), matrix, np.array(camera.distortion))[0]
    return pixels.reshape(*points.shape[:-1], 2)


@functools.cache
def renderer_of(name: str) -> rl.Renderer:
    return rl.Renderer(name.split()[0])


def dark_scene(renderer: str) -> rl.Scene:
    scene = rl.Scene()
    scene.settings.update({"indirect": False, "reflections": False, "ao": False,
                           "shadows": False, "bloom": False, "exposure": 0})
    if renderer != "realtime":
        scene.settings["tracer.backend"] = renderer.split()[1]
    return scene


def add_glowing_squares(scene: rl.Scene, corners: Any) -> None:
    indices = np.arange(len(corners))[:, None] * 4 + [0, 1, 2, 0, 2, 3]
    material = rl.Material(base_color=(0, 0, 0), specular=0, emission=(1, 1, 1), double_sided=True)
    scene.add(rl.Object(rl.Mesh(corners.reshape(-1, 3), indices=indices.ravel()), material, cast_shadows="disabled"))


def markers_for(lens: str) -> Any:
    """Squares of a few pixels, 2 m away. Those of the wide lenses lie on the edges of a cube's faces too."""
    turns, tilts, half = {"fisheye": ((-70, -45, 0, 45, 70), (-35, 0, 45), 0.06),
                          "panorama": ((-135, -45, 0, 70, 110, 150), (-45, 0, 35, 65), 0.11)}.get(
        lens, ((-33, -15, 0, 33), (-22, 0, 22), 0.028))
    outline = half * np.array([[1, 0.3], [-0.3, 1], [-1, -0.3], [0.3, -1]])
    turn, tilt = np.radians([[(a, b) + corner * 180 / math.pi for corner in outline] for a in turns for b in tilts]).T
    local = np.stack([np.cos(tilt) * np.sin(turn), np.sin(tilt), np.cos(tilt) * np.cos(turn)]).T
    return EYE + 2 * local @ AXES.T


def centroid_of_polygon(corners: Any) -> Any:
    following = np.roll(corners, -1, 0)
    areas = corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0]
    return areas @ (corners + following) / (3 * areas.sum())


def pixel_grid() -> Any:
    return np.stack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), -1)


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("renderer", RENDERERS)
def test_points_are_drawn_where_opencv_projects_them(renderer: str, lens: str) -> None:
    scene, camera, markers, grid = dark_scene(renderer), camera_of(lens), markers_for(lens), pixel_grid()
    add_glowing_squares(scene, markers)
    scene.add(rl.Object(rl.Box((8, 7, 6)), rl.Material(base_color=(0, 0, 0), specular=0, double_sided=True)))
    frame = renderer_of(renderer).render_still(scene, SIZE, camera=camera, buffers=["light", "position", "id"],
                                               samples=64, bounces=0)
    assert frame.id.all()
    positions = frame.position.astype(float)
    # OpenCV's fisheye stops at 90 degrees.
    ahead = ((positions - EYE) @ AXES[:, 2] > 0.01) | (lens == "panorama")
    label_error = np.linalg.norm(expected_pixels(camera, positions) - grid, axis=-1)[ahead].max()

    marker_error = 0.0
    shares = np.arange(8)[:, None] / 8  # Along each edge, which the lens bends.
    outlines = markers[:, :, None] * (1 - shares) + np.roll(markers, -1, 1)[:, :, None] * shares
    for outline in expected_pixels(camera, outlines.reshape(len(markers), -1, 3)):
        expected = centroid_of_polygon(outline)
        light = frame.light[..., 1] * (np.abs(grid - expected).max(-1) < 7)
        marker_error = max(marker_error, math.dist(np.tensordot(light, grid, 2) / light.sum(), expected))
    print(f"{renderer}, {lens}: labels are off by {label_error:.4f} pixels, and markers by {marker_error:.4f}")
    assert label_error < 0.01 and marker_error < 0.1


@pytest.mark.parametrize("lens", ["14", "panorama"])
def test_motion_in_a_sequence_goes_through_the_lens(lens: str) -> None:
    scene, camera, renderer = dark_scene("realtime"), camera_of(lens), renderer_of("realtime")
    scene.add(rl.Object(rl.Box((8, 7, 6)), rl.Material(base_color=(0, 0, 0), specular=0, double_sided=True)))
    renderer.render_frame(scene, SIZE, camera=camera)
    camera.position = tuple(EYE + (0.1, 0.05, 0.2))
    frame = renderer.render_frame(scene, SIZE, camera=camera, buffers=["motion", "position"])
    expected = pixel_grid() - expected_pixels(camera, frame.position.astype(float))
    expected[..., 0] -= SIZE[0] * np.round(expected[..., 0] / SIZE[0])
    assert np.abs(frame.motion - expected).max() < 0.05


@pytest.mark.parametrize("lens", LENSES)
def test_project_is_opencvs(lens: str) -> None:
    camera, points = camera_of(lens), markers_for(lens)
    projected = camera.project(points, SIZE)
    assert projected[..., :2] == pytest.approx(expected_pixels(camera, points), abs=1e-3)
    assert projected[..., 2] == pytest.approx(2 if lens in LENSES[-2:] else (points - EYE) @ AXES[:, 2], abs=1e-5)


def test_matrices_are_in_opencvs_terms() -> None:
    camera = rl.PerspectiveCamera(vertical_fov=math.pi / 2).look_at(tuple(EYE), tuple(EYE + AXES[:, 2]))
    assert camera.intrinsics(SIZE) == pytest.approx(np.array([[48, 0, 63.5], [0, 48, 47.5], [0, 0, 1]]))
    assert camera.world_to_camera()[:3] == pytest.approx(np.column_stack([AXES.T, -AXES.T @ EYE]), abs=1e-6)
    assert np.isnan(camera.project(EYE - AXES[:, 2])).all()
    halved = rl.CalibratedCamera(fx=100, fy=80, cx=63.5, cy=40.5, size=SIZE).intrinsics((64, 48))
    assert halved == pytest.approx(np.array([[50, 0, 31.5], [0, 40, 20], [0, 0, 1]]))


@pytest.mark.parametrize("renderer", RENDERERS)
def test_nothing_shows_outside_the_lenss_circle(renderer: str) -> None:
    scene = dark_scene(renderer)
    scene.settings["environment.color"] = (1, 1, 1)
    # The radius t - t^3 / 12 is greatest at 2 radians, where it is 4 / 3.
    camera = rl.CalibratedCamera(fx=30, fy=30, cx=63.5, cy=47.5, fisheye=True, distortion=(-1 / 12, 0, 0, 0))
    light = renderer_of(renderer).render_still(scene, SIZE, camera=camera, buffers=["light"], samples=1).light
    radius = np.linalg.norm(pixel_grid() - (63.5, 47.5), axis=-1)
    assert light[radius < 39.9] == pytest.approx(1, abs=2e-3) and not light[radius > 40.1].any()


@pytest.mark.parametrize("depth", [1, 2, 8])
@pytest.mark.parametrize("renderer", RENDERERS)
def test_a_blur_circle_is_a_thin_lenss(renderer: str, depth: float) -> None:
    focal_pixels, focus, f_stop, side_pixels = 200, 2, 0.4, 4
    aperture = 0.024 * focal_pixels / 48 / f_stop
    radius = focal_pixels * aperture / 2 * abs(1 / depth - 1 / focus)
    scene, half = dark_scene(renderer), side_pixels / 2 * depth / focal_pixels
    add_glowing_squares(scene, np.array([[(1, 1, 1), (-1, 1, 1), (-1, -1, 1), (1, -1, 1)]]) * (half, half, -depth))
    camera = rl.CalibratedCamera(fx=focal_pixels, fy=focal_pixels, cx=23.5, cy=23.5, f_stop=f_stop,
                                 focus_distance=focus)
    light = renderer_of(renderer).render_still(scene, (48, 48), camera=camera, buffers=["light"], samples=256,
                                               bounces=0).light[..., 1]
    squares = (np.arange(48) - 23.5) ** 2
    spread = np.sum(light * (squares + squares[:, None])) / light.sum() - (side_pixels ** 2 - 1) / 6
    found = math.sqrt(2 * max(spread, 0))  # A disc's mean squared radius is half its own.
    print(f"{renderer}: radius {found:.2f} for {radius:.2f}, with {light.sum() / side_pixels ** 2:.3f} of the light")
    assert found == pytest.approx(radius, abs=0.1, rel=0.1 if renderer == "realtime" else 0.01)
    assert light.sum() == pytest.approx(side_pixels ** 2, rel=0.1 if renderer == "realtime" else 0.02)


@pytest.mark.parametrize("fields, message", [
    ({"distortion": (1, 2, 3)}, "distortion: must be 4, 5, 8, 12 or 14"),
    ({"distortion": [0] * 15}, "distortion: must be 4, 5, 8, 12 or 14"),
    ({"distortion": [0] * 5, "fisheye": True}, "fisheye's must be 4"),
    ({"distortion": (0, math.nan, 0, 0)}, r"distortion\[1\]"),
    ({"f_stop": 2}, "focus_distance"),
    ({"f_stop": -1}, "f_stop"),
    ({"f_stop": 2, "focus_distance": 1, "sensor_height": 0}, "sensor_height")])
def test_a_bad_lens_is_named(fields: dict[str, Any], message: str) -> None:
    with pytest.raises(rl.InvalidArgumentError, match=message):
        rl.Scene().add(rl.CalibratedCamera(fx=50, fy=50, cx=0, cy=0, **fields))

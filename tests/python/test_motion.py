"""position, distance, flow, occlusion, snapshots and motion blur, in every renderer."""
import base64
import json
import math
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pytest

import rushlight as rl

pytestmark = pytest.mark.filterwarnings("ignore:no GPU was found")
Array = Any
SIZE, FOCAL = (48, 32), 40
Y, X = np.mgrid[:32, :48].astype(float)
PIXELS = np.dstack([X, Y])
SQUARE, CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float), [0, 1, 2, 0, 2, 3]
STEP = np.array([0.4, 0.2, 0.3])
SHEET, WALL = 7, 9
VISIBLE, HIDDEN, OUT_OF_VIEW, GONE = range(4)
RIGS = ["whitted", "path", "whitted on vulkan", "path on vulkan", "realtime"]
LABELS = ["position", "id", "flow", "occlusion"]


class Rig:
    def __init__(self, name: str) -> None:
        self.kind, _, backend = name.partition(" on ")
        self.backend = backend or "cpu"
        self.renderer = rl.Renderer(self.kind)  # type: ignore[arg-type]

    def scene(self) -> rl.Scene:
        scene = rl.Scene()
        scene.settings.update({"antialiasing": "none", "indirect": False, "quality": "low",
                               "tracer.backend": self.backend, "environment.color": (0, 0, 0)})
        return scene

    def walled(self) -> rl.Scene:
        scene = self.scene()
        scene.add(rl.Object(rl.Mesh(SQUARE * 20, CORNERS), position=(0, 0, -2), id=WALL))
        return scene

    def still(self, scene: rl.Scene, camera: rl.Camera, buffers: list[str] = LABELS, **options: Any) -> rl.Frame:
        return self.renderer.render_still(scene, SIZE, camera=camera, buffers=buffers, **options)


@pytest.fixture(scope="module")
def rigs() -> dict[str, Rig]:
    return {name: Rig(name) for name in RIGS}


@pytest.fixture(params=RIGS)
def rig(request: pytest.FixtureRequest, rigs: dict[str, Rig]) -> Rig:
    return rigs[request.param]


# The GPU's tracers are slow to compile, so tests/trace/motion_blur_test.cpp has their blur.
blurring = pytest.mark.parametrize("rig", ["whitted", "path", "realtime"], indirect=True)


def camera_at(position: Any = (0, 0, 4), k1: float = 0, **fields: Any) -> rl.CalibratedCamera:
    return rl.CalibratedCamera(fx=FOCAL, fy=FOCAL, cx=23.5, cy=15.5, position=position,
                               distortion=(k1, 0, 0, 0) if k1 else (), **fields)


def pixels_of(points: Array, eye: Any = (0, 0, 4), k1: float = 0) -> Array:
    seen = points - eye
    plain = seen[..., :2] / -seen[..., 2:] * (1, -1)
    return plain * (1 + k1 * (plain ** 2).sum(-1, keepdims=True)) * FOCAL + (23.5, 15.5)


def assert_leads_to(now: rl.Frame, later: rl.Frame, moved: Array, eye: Any = (0, 0, 4), k1: float = 0) -> None:
    """`moved` is where each pixel's point has gone. The later frame is read between its pixels."""
    target = PIXELS + now.flow
    assert abs(target - pixels_of(moved, eye, k1)).max() < 2e-3
    corner = np.floor(target).astype(int)
    usable = (now.occlusion == VISIBLE) & (corner >= 0).all(-1) & (corner < np.array(SIZE) - 1).all(-1)
    warped = np.zeros_like(moved)
    for offset in (0, 0), (0, 1), (1, 0), (1, 1):
        x, y = np.clip(corner + offset, 0, np.array(SIZE) - 1).transpose(2, 0, 1)
        usable &= later.id[y, x] == now.id
        warped += later.position[y, x] * (1 - abs(target - corner - offset)).prod(-1, keepdims=True)
    assert (usable & (now.id == SHEET)).sum() > 250 and (usable & (now.id == WALL)).sum() > 400
    assert abs(warped - moved)[usable].max() < 2e-3


def write_sheet(path: Path, deformer: str) -> Path:
    """In one second its right edge moves by STEP, and its left edge stays."""
    arrays = [(SQUARE, "<f4", "VEC3"), (CORNERS, "<u2", "SCALAR"), ([0, 1], "<f4", "SCALAR"),
              (np.outer([0, 1, 1, 0], STEP), "<f4", "VEC3"), (np.outer([0, 1], STEP), "<f4", "VEC3"),
              (np.outer([0, 1, 1, 0], [1, 0, 0, 0]), "<u2", "VEC4"), ([[1, 0, 0, 0]] * 4, "<f4", "VEC4")]
    blobs = [np.array(values, dtype).tobytes() for values, dtype, _ in arrays]
    skin = deformer == "skin"
    primitive = ({"attributes": {"POSITION": 0, "JOINTS_0": 5, "WEIGHTS_0": 6}} if skin else
                 {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 3}]})
    path.write_text(json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}], "skins": [{"joints": [1, 2]}],
        "nodes": [{"mesh": 0, **({"skin": 0} if skin else {})}, {}, {}],
        "meshes": [{"primitives": [{**primitive, "indices": 1}]}],
        "animations": [{"samplers": [{"input": 2, "output": 4 if skin else 2}], "channels": [
            {"sampler": 0, "target": {"node": 2, "path": "translation"} if skin else {"node": 0, "path": "weights"}}]}],
        "buffers": [{"byteLength": len(blob), "uri": "data:;base64," + base64.b64encode(blob).decode()}
                    for blob in blobs],
        "bufferViews": [{"buffer": place, "byteLength": len(blob)} for place, blob in enumerate(blobs)],
        "accessors": [{"bufferView": place, "componentType": 5126 if dtype == "<f4" else 5123, "count": len(values),
                       "type": kind} for place, (values, dtype, kind) in enumerate(arrays)]}))
    return path


def stretched(points: Array, share: float = 1) -> Array:
    return points + (points[..., :1] + 1) / 2 * STEP * share


def turned(points: Array) -> Array:
    cos, sin = math.cos(0.3), math.sin(0.3)
    return points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) + STEP


def on_sheet(frame: rl.Frame, move: Callable[[Array], Array]) -> Array:
    points = frame.position.astype(float)
    return np.where((frame.id == SHEET)[..., None], move(points), points)


@pytest.mark.parametrize("k1", [0, -0.15])
def test_position_and_distance_are_where_the_ray_meets_a_plane(rig: Rig, k1: float) -> None:
    scene = rig.scene()
    scene.add(rl.Object(rl.Mesh(SQUARE, CORNERS), position=(5, 0, 0), id=SHEET))
    frame = rig.still(scene, camera_at((5, 0, 4), k1), ["position", "distance", "id"])
    shown = frame.id == SHEET
    points = frame.position[shown].astype(float)
    assert shown.sum() == 400 and not frame.position[~shown].any() and not frame.distance[~shown].any()
    assert abs(points[:, 2]).max() < 1e-4
    assert abs(pixels_of(points, (5, 0, 4), k1) - PIXELS[shown]).max() < 2e-3
    assert frame.distance[shown] == pytest.approx(np.linalg.norm(points - (5, 0, 4), axis=-1), abs=1e-5)


@pytest.mark.parametrize("k1", [0, -0.15])
@pytest.mark.parametrize("mover", ["camera", "object", "vertices", "skin", "morph"])
def test_warping_by_flow_gives_the_next_position(rig: Rig, mover: str, k1: float, tmp_path: Path) -> None:
    scene, camera, mesh = rig.walled(), camera_at(k1=k1), rl.Mesh(SQUARE, CORNERS)
    if mover in ("skin", "morph"):
        scene.place(scene.load_model(write_sheet(tmp_path / "sheet.gltf", mover)), id=SHEET)
        now = rig.still(scene, camera, next_seconds=0.5)
        scene.time = 0.5
        assert_leads_to(now, rig.still(scene, camera, LABELS[:2]), on_sheet(now, lambda p: stretched(p, 0.5)), k1=k1)
        return
    sheet = scene.add(rl.Object(mesh, id=SHEET))
    before, eye = scene.snapshot(), (0.0, 0.0, 4.0)
    if mover == "camera":
        eye = (0.3, -0.1, 3.7)
    elif mover == "object":
        sheet.update(position=STEP, rotation=(0, math.sin(0.15), 0, math.cos(0.15)))
    else:
        mesh.positions = stretched(SQUARE)
    now = rig.still(before, camera, next_scene=scene, next_camera=camera_at(eye, k1))
    moves: dict[str, Callable[[Array], Array]] = {"camera": np.copy, "object": turned, "vertices": stretched}
    assert_leads_to(now, rig.still(scene, camera_at(eye, k1), LABELS[:2]), on_sheet(now, moves[mover]), eye, k1)


def test_each_view_of_a_batch_flows_to_its_own_next_camera(rig: Rig) -> None:
    scene = rig.walled()
    sheet = scene.add(rl.Object(rl.Mesh(SQUARE, CORNERS), id=SHEET))
    before = scene.snapshot()
    sheet.position = STEP
    ends = [((0.3, -0.1, 3.7), 0.0), ((-0.2, 0.1, 4.1), -0.15)]
    views = [rl.View(camera_at(k1=k1), next_camera=camera_at(eye, k1)) for eye, k1 in ends]
    nows = rig.renderer.render_views(before, SIZE, views, buffers=LABELS, next_scene=scene)
    laters = rig.renderer.render_views(scene, SIZE, [camera_at(*end) for end in ends], buffers=LABELS[:2])
    for now, later, end in zip(nows, laters, ends):
        assert_leads_to(now, later, on_sheet(now, lambda points: points + STEP), *end)


def test_occlusion_tells_what_has_become_of_each_point(rig: Rig) -> None:
    scene = rig.walled()
    sheet = scene.add(rl.Object(rl.Mesh(SQUARE, CORNERS), id=SHEET))
    before = scene.snapshot()
    expected = np.zeros(SIZE[::-1])

    # A step of 0.6 m to the right moves the sheet 6 pixels to the left, and the wall 4.
    expected[:, :4], expected[6:26, 12:14] = OUT_OF_VIEW, HIDDEN
    assert np.array_equal(rig.still(scene, camera_at(), next_camera=camera_at((0.6, 0, 4))).occlusion, expected)

    expected[:], expected[6:26, 14:34] = VISIBLE, HIDDEN
    sheet.rotation = (0, 1, 0, 0)
    assert np.array_equal(rig.still(before, camera_at(), next_scene=scene).occlusion, expected)

    expected[6:26, 14:34] = GONE
    scene.remove(sheet)
    frame = rig.still(before, camera_at(), next_scene=scene)
    assert np.array_equal(frame.occlusion, expected) and abs(frame.flow).max() < 1e-3


def test_the_background_flows_only_as_the_camera_turns(rig: Rig) -> None:
    aside = camera_at((3, 0, 4), rotation=(0, math.sin(0.05), 0, math.cos(0.05)))
    frame = rig.still(rig.scene(), camera_at(), next_camera=aside)
    assert X + frame.flow[..., 0] == pytest.approx(23.5 + FOCAL * np.tan(np.arctan((X - 23.5) / FOCAL) + 0.1), abs=1e-3)


def test_motion_follows_assigned_vertices(rigs: dict[str, Rig]) -> None:
    rig = rigs["realtime"]
    scene, mesh = rig.walled(), rl.Mesh(SQUARE, CORNERS)
    scene.add(rl.Object(mesh, id=SHEET))
    rig.still(scene, camera_at(), ["id"])
    for last, share in (0, 1), (1, 1.5), (1.5, 1.5):
        if share != last:
            mesh.positions = stretched(SQUARE, share)
        frame = rig.renderer.render_frame(scene, SIZE, camera=camera_at(), buffers=["motion", "position", "id"])
        earlier = on_sheet(frame, lambda p: p + (p[..., :1] + 1) / (2 + STEP[0] * share) * STEP * (last - share))
        assert frame.motion == pytest.approx(PIXELS - pixels_of(earlier), abs=0.01)


def test_a_snapshot_stays_as_it_was_and_takes_no_edits(rig: Rig) -> None:
    scene, mesh = rig.walled(), rl.Mesh(SQUARE, CORNERS)
    scene.add(rl.Object(mesh, id=SHEET))
    before = scene.snapshot()
    mesh.positions = SQUARE / 2
    counts = [(rig.still(state, camera_at(), ["id"]).id == SHEET).sum() for state in (scene, before, scene)]
    scene.close()
    assert counts + [(rig.still(before, camera_at(), ["id"]).id == SHEET).sum()] == [100, 400, 100, 400]
    with pytest.raises(rl.InvalidArgumentError, match="snapshot"):
        before.objects[0].position = (1, 0, 0)


def test_a_next_moment_that_makes_no_sense_is_refused() -> None:
    rig = Rig("whitted")
    scene = rig.walled()
    cases: list[tuple[float, dict[str, Any], str]] = [
        (0, {}, "give next_seconds"), (0, {"next_scene": rig.walled()}, "another scene"),
        (0, {"next_scene": 3}, "must be a Scene"), (0, {"next_seconds": math.nan}, "next_seconds"),
        (0, {"next_camera": camera_at((math.inf, 0, 0))}, "next_camera"), (-1, {"next_seconds": 1}, "shutter"),
        (0.1, {"next_camera": camera_at((1, 0, 4))}, "how long")]
    for shutter, options, cause in cases:
        with pytest.raises(rl.InvalidArgumentError, match=cause):
            rig.still(scene, camera_at(shutter=shutter), **options)


def glowing_bar(scene: rl.Scene) -> tuple[rl.Object, rl.Mesh]:
    """It is 4 pixels wide, and gives 1 cd/m2."""
    mesh = rl.Mesh(SQUARE * (0.2, 1, 0), CORNERS)
    glow = rl.Material(base_color=(0, 0, 0), specular=0, emission=(1, 1, 1))
    return scene.add(rl.Object(mesh, glow, cast_shadows="disabled", id=SHEET)), mesh


def assert_is_streak(frame: rl.Frame) -> None:
    """A box of 4 pixels, spread over 12. Labels stay sharp."""
    profile = frame.light[10:22, :, 0].mean(0)
    expected = np.clip(8 - abs(X[0] - 23.5), 0, 4) / 12
    assert profile == pytest.approx(expected, abs=0.04)
    assert profile.sum() == pytest.approx(4, rel=0.01)
    assert np.flatnonzero(frame.id[16]).tolist() == [22, 23, 24, 25]


@blurring
@pytest.mark.parametrize("mover", ["camera", "object", "vertices"])
def test_a_streak_is_as_long_as_the_way_gone_and_keeps_its_light(rig: Rig, mover: str) -> None:
    scene = rig.scene()
    bar, mesh = glowing_bar(scene)
    before = scene.snapshot()
    if mover == "object":
        bar.position = (2.4, 0, 0)
    elif mover == "vertices":
        mesh.positions = np.add(mesh.positions, (2.4, 0, 0))
    frame = rig.still(before, camera_at(shutter=0.05), ["light", "id"], next_scene=scene, next_seconds=0.1,
                      next_camera=camera_at((2.4 * (mover == "camera"), 0, 4)), samples=64, bounces=0)
    assert_is_streak(frame)


@blurring
@pytest.mark.parametrize("k1", [0, -0.01])
def test_a_sequence_is_blurred_as_it_has_moved_since_its_last_frame(rig: Rig, k1: float) -> None:
    scene, camera = rig.scene(), camera_at(k1=k1, shutter=0.05)
    bar, _ = glowing_bar(scene)
    bar.position = (-2.4, 0, 0)
    rig.still(scene, camera, ["light", "id"], samples=1, bounces=0)
    bar.position = (0, 0, 0)
    assert_is_streak(rig.renderer.render_frame(scene, SIZE, camera=camera, buffers=["light", "id"],
                                               elapsed_seconds=0.1, samples=64, bounces=0))


def test_a_wall_that_rushes_by_takes_no_light_from_what_the_camera_follows(rigs: dict[str, Rig]) -> None:
    rig = rigs["realtime"]
    scene = rig.walled()
    scene.settings["antialiasing"] = "taa"
    bar, _ = glowing_bar(scene)
    for step in range(4):
        bar.position = (2.4 * step + 0.03, 0, 0)
        frame = rig.renderer.render_frame(scene, SIZE, camera=camera_at((2.4 * step, 0, 4), shutter=0.1),
                                          buffers=["light"], elapsed_seconds=0.1)
    assert frame.light[16, 24, 0] > 0.9 and frame.light[..., 0][abs(X - 23.5) > 4].max() < 1e-3


def test_a_camera_of_the_scene_moves_with_its_parent_and_flow_leaves_a_sequence_alone(rigs: dict[str, Rig]) -> None:
    rig = rigs["realtime"]
    scene = rig.walled()
    cart = scene.add(rl.Object())
    camera, states = scene.add(camera_at(parent=cart)), []
    for x in 0, 0.3, 0.9, 0.75:
        cart.position = (x, 0, 0)
        states.append(scene.snapshot())
    rig.still(states[0], camera, next_scene=states[1])
    for place, (motion, flow) in enumerate([(-2, -4), (-4, 1)], 1):
        frame = rig.renderer.render_frame(states[place], SIZE, camera=camera, buffers=["motion", "flow"],
                                          next_scene=states[place + 1])
        assert abs(frame.motion - (motion, 0)).max() < 1e-3 and abs(frame.flow - (flow, 0)).max() < 1e-3

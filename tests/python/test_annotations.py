"""Bounds, posed vertices, and depth as a 16-bit PNG."""
import math
import subprocess
from pathlib import Path

import numpy as np
import pytest

import rushlight as rl

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def test_a_box_is_tight_round_turned_and_assigned_vertices() -> None:
    scene, mesh = rl.Scene(), rl.Mesh(TRIANGLE + [[9, 9, 9]], indices=[0, 1, 2])
    eighth_turn, r = (0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)), math.sqrt(0.5)
    thing = scene.add(rl.Object(mesh, position=(1e7, 0, 0), rotation=eighth_turn))
    assert np.array(thing.bounds()) - (1e7, 0, 0) == pytest.approx(np.array([[-r, 0, 0], [r, r, 0]]), abs=1e-6)
    mesh.positions = np.array(TRIANGLE + [[0, 0, 9]]) * 2
    expected = np.array([[0, 0, 0], [2 * r, 2 * r, 0], [-2 * r, 2 * r, 0], [0, 0, 18]])
    assert thing.vertices() - (1e7, 0, 0) == pytest.approx(expected, abs=1e-5)
    assert thing.bounds()[1][1:] == pytest.approx((2 * r, 0), abs=1e-6)


def test_an_object_has_what_is_visible_below_it_and_nothing_else() -> None:
    scene, mesh = rl.Scene(), rl.Mesh(TRIANGLE)
    scene.add(rl.Object(rl.Box((50, 50, 50))))
    root = scene.add(rl.Object(position=(0, 0, 5), visible=False))
    assert root.bounds() is None and root.vertices().shape == (0, 3)
    near, far = (scene.add(rl.Object(mesh, position=(x, 0, 0), parent=root)) for x in (1, 4))
    assert root.bounds() == ((1, 0, 5), (5, 1, 5))
    assert root.vertices()[:, 0].tolist() == [1, 2, 1, 4, 5, 4]
    far.visible = False
    assert root.bounds() == near.bounds() == ((1, 0, 5), (2, 1, 5)) and len(root.vertices()) == 3
    scene.remove(far)
    with pytest.raises(rl.InvalidIdError):
        far.vertices()


@pytest.mark.filterwarnings("ignore::rushlight.RushlightWarning")
@pytest.mark.parametrize("name", ["features.gltf", "flag.gltf", "sail.gltf", "panels.obj"])
def test_a_model_is_where_a_copy_at_rest_is(name: str) -> None:
    scene = rl.Scene()
    model = scene.load_model(SAMPLES / name)
    bounds, vertices = model.bounds(), model.vertices()
    copy = scene.place(model, position=(10, 0, 0))
    copy.play()
    assert np.array(scene.bounds()) - (10, 0, 0) == pytest.approx(np.array(bounds), abs=1e-5)
    assert np.sort(copy.vertices(), axis=0) - (10, 0, 0) == pytest.approx(np.sort(vertices, axis=0), abs=1e-5)


def test_depth_is_rounded_to_units_and_what_does_not_fit_is_zero(tmp_path: Path) -> None:
    path = tmp_path / "depth.png"

    def decoded() -> list[int]:
        words = ["ffmpeg", "-v", "error", "-i", str(path), "-f", "rawvideo", "-pix_fmt", "gray16le", "-"]
        return np.frombuffer(subprocess.check_output(words), "<u2").tolist()

    metres = np.array([[0, 1.2344, 1.2346, 65.535], [65.536, math.inf, math.nan, -1]])
    with pytest.warns(rl.RushlightWarning, match="beyond 65.535 m"):
        rl.write_depth_png(path, metres)
    assert decoded() == [0, 1234, 1235, 65535, 0, 0, 0, 0]
    rl.write_depth_png(path, metres[:1], scale=256)
    assert decoded() == [0, 316, 316, 16777]
    for arguments, cause in [((tmp_path / "a.jpg", metres), ".png"), ((path, np.ones((2, 2, 3))), "one float32"),
                             ((path, metres, 0), "scale"), ((path, metres, math.nan), "scale")]:
        with pytest.raises(rl.InvalidArgumentError, match=cause):
            rl.write_depth_png(*arguments)

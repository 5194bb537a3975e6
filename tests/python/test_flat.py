"""The 2D API."""
import copy
import dataclasses
import math
import subprocess
from pathlib import Path
from typing import Any, Callable

import cv2
import numpy as np
import pytest

import rushlight as rl
from rushlight import _native, flat

SAMPLES = Path(__file__).parents[1] / "flat" / "samples"
RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def red_and_blue() -> flat.Tile:
    return flat.Tile(flat.Sheet([[RED[:3], BLUE[:3]]]))


def to_linear(level: float) -> float:
    return ((level / 255 + 0.055) / 1.055) ** 2.4


@pytest.mark.parametrize("seconds, upscale", [(0, 1), (2.5, 2)])
def test_the_dungeon_comes_out_as_the_program_draws_it(seconds: float, upscale: int, tmp_path: Path) -> None:
    path = tmp_path / "native.png"
    subprocess.run([rl.program(), "render", "demo:dungeon", "-o", path, "--time", str(seconds), "--set",
                    f"upscale={upscale}"], check=True)
    native = cv2.cvtColor(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)
    scene = flat.Scene("demo:dungeon")
    scene.look.upscale = upscale
    scene.animate(seconds)
    picture = scene.render(time=seconds)
    assert picture.shape == native.shape and np.abs(picture.astype(int) - native).max() <= 1
    assert scene.stats.lights > 10


@pytest.mark.parametrize("kind", [flat.Tile, flat.Layer, flat.Sprite, flat.Light, flat.Occluder, flat.Look])
def test_a_class_has_every_field_of_its_descriptor_with_the_librarys_default(kind: Any) -> None:
    part, desc = kind.__new__(kind), _native.sized(kind._noun + "_desc")
    part._scene = flat.Scene()
    getattr(_native.c, kind._noun + "_defaults")(desc)
    in_c = {name for name in part._slots() if not name.endswith(("_count", "struct_size", "automatic_ambient"))}
    assert in_c <= {field.name for field in dataclasses.fields(kind)}
    for field in dataclasses.fields(kind):
        if field.default is not dataclasses.MISSING:
            expected = pytest.approx(field.default) if isinstance(field.default, float) else field.default
            assert part._load(desc, field.name) == expected, field.name


def test_sprites_and_cells_are_drawn_where_they_are_put() -> None:
    scene, tile = flat.Scene(), red_and_blue()
    layer = scene.add(flat.Layer(cell_size=(2, 1)))
    layer.set_cell(1, 0, tile, flat.Flip(horizontal=True))
    player = scene.add(flat.Sprite(tile, tint=(51, 255, 255)))
    player.position = (0, 1)
    assert scene.render((4, 2)).tolist() == [[CLEAR, CLEAR, BLUE, RED], [[51, 0, 0, 255], BLUE, CLEAR, CLEAR]]
    assert layer.cell(*layer.cell_at(3, 0.5)) == flat.Cell(tile, flat.Flip(horizontal=True))
    assert layer.cell(0, 0).tile is None and layer.cell_center(-1, 2) == (-1, 2.5)
    assert (scene.sheets, scene.tiles, scene.layers, scene.sprites) == ([tile.sheet], [tile], [layer], [player])
    with pytest.raises(rl.InUseError):
        scene.remove(tile)


def test_a_tile_keeps_its_shapes_animation_and_properties() -> None:
    scene, sheet = flat.Scene(), flat.Sheet([[RED, BLUE]])
    red, blue = flat.Tile(sheet, (0, 0, 1, 1)), flat.Tile(sheet, (1, 0, 1, 1))
    properties = {"solid": True, "cost": 2.5, "note": "é"}
    tile = flat.Tile(sheet, (0, 0, 1, 1), shapes=[flat.Outline([(0, -9), (0, 9)], closed=False)],
                     animation=[(red, 0.5), (blue, 0.25)], properties=properties)
    scene.add(flat.Sprite(tile, casts="shapes"))
    assert [scene.render((1, 1), time=seconds)[0, 0].tolist() for seconds in (0.4, 0.6, 0.8)] == [RED, BLUE, RED]
    assert tile.animation == ((red, 0.5), (blue, 0.25)) and tile.properties == properties
    assert tile.properties["solid"] is True and tile.shapes[0].points.tolist() == [[0, -9], [0, 9]]
    scene.add(flat.Light(position=(-10, 0), radius=40))
    assert scene.light_at(10, 0) == (0, 0, 0)
    assert scene.light_at(10, 0, ignoring=scene.sprites[0])[0] == pytest.approx(0.75**2, abs=1e-3)


def test_a_layer_keeps_its_grid_and_properties_through_other_edits() -> None:
    scene = flat.Scene()
    layer = scene.add(flat.Layer("roof", cell_size=(32, 16), grid=flat.Grid("isometric"), properties={"floor": 2}))
    layer.blocking = flat.Blocking(height=5)
    twin = scene.add(copy.copy(layer))
    layer.properties = {"open": False}
    assert (twin.name, twin.properties, twin.blocking.height) == ("roof", {"floor": 2}, 5)
    assert layer.properties == {"open": False}
    assert np.subtract(layer.cell_center(1, 0), layer.cell_center(0, 0)).tolist() == [16, 8]
    layer.set_cell(0, 0, red_and_blue(), turns=2)
    assert layer.cell(0, 0).turns == 2


def test_a_map_gives_all_that_it_says(tmp_path: Path) -> None:
    scene = flat.Scene(SAMPLES / "room.tmx")
    assert scene.view == ((64, 40), (0, 0)) and scene.properties == {"ambient": 0.25}
    assert {"room.tmx", "tiles.tsx", "tiles.png"} <= {path.name for path in scene.files}
    block, lamp = scene.objects[2:]
    assert (lamp.id, lamp.name, lamp.type, lamp.position) == ("3", "lamp", "light", (20.5, 20.5))
    assert lamp.properties["radius"] == 40 and lamp.layer == scene.find_layer("lighting") and lamp.sprite is None
    assert block.outline.points.tolist() == [[16, 8], [25, 8], [25, 10], [16, 10]]
    assert [block.occluder] == scene.occluders
    assert [tileset.name for tileset in scene.tilesets][:2] == ["tiles", "trees"]
    assert scene.find_layer("walls").cell(4, 2).tile == scene.tilesets[0].tiles[1]

    lamp.light.radius = 17
    scene.save_lighting(tmp_path / "lit.json")
    assert flat.is_level(tmp_path / "lit.json") and not flat.is_level(SAMPLES / "tiles.png")
    assert np.array_equal(flat.Scene(tmp_path / "lit.json").render(), scene.render())


def test_a_level_is_chosen_by_name_and_saved_as_such(tmp_path: Path) -> None:
    first, second = flat.list_levels(SAMPLES / "world.ldtk")
    assert flat.Scene(SAMPLES / "world.ldtk").levels == [first, second]
    scene = flat.Scene(SAMPLES / "world.ldtk", level=second.name)
    assert scene.levels == [second] and scene.view == (second.size, second.position)
    assert {layer.level for layer in scene.layers} == {second.name}
    scene.save_lighting(tmp_path / "lit.json")
    assert flat.Scene(tmp_path / "lit.json").levels == [second]


def test_a_sheet_from_a_file_takes_its_normal_map_as_told() -> None:
    def normals(**options: bool) -> Any:
        scene = flat.Scene()
        scene.add(flat.Sprite(flat.Tile(scene.load_sheet(SAMPLES / "tiles.png", **options))))
        return scene.buffer("normal", (20, 20))[..., :2]

    assert np.abs(normals()).max() > 0.3
    assert normals(green_down=True, red_left=True) == pytest.approx(-normals(), abs=0.01)


def test_the_look_and_the_settings_are_one() -> None:
    scene = flat.Scene()
    scene.look = flat.Look(ambient=0.5, palette=[(0, 0, 0), (255, 51, 0)], dither="blue_noise", smooth_scroll=True)
    scene.look.bounce = 2
    keys = "ambient", "palette", "dither", "smooth_scroll", "bounce"
    assert [scene.settings[key] for key in keys] == ["0.5", "#000000,#ff3300", "blue_noise", "on", "2"]
    scene.settings["background"] = "#102030"
    assert scene.look.background == (16, 32, 48, 255) and "walls.depth" in list(scene.settings)


@pytest.mark.parametrize("ambient, in_the_dark", [(None, 0), (1, 1)])
def test_ambient_light_goes_out_with_the_first_light_unless_it_was_set(ambient: Any, in_the_dark: float) -> None:
    scene = flat.Scene()
    scene.look.ambient = 0.3
    scene.look.ambient = ambient
    scene.look.bands = 4
    assert scene.light_at(500, 0)[0] == 1
    scene.add(flat.Light())
    assert scene.light_at(500, 0)[0] == in_the_dark


def test_a_frame_of_the_games_own_is_lit_above_one() -> None:
    scene = flat.Scene()
    scene.add(flat.Light(position=(0.5, 0.5), radius=40, color=(1, 0.5, 0.25), intensity=6, mask=3))
    light = 6 * 0.75**2 * np.array([1, 0.5, 0.25])
    assert scene.light_map((32, 4))[0, 20] == pytest.approx([*light, 1], abs=0.01)
    assert scene.buffer("lightmap", (32, 4))[0, 20, :3] == pytest.approx(light, abs=0.01)
    assert scene.buffer("lightmap", (32, 4), colored=True)[0, 20, 0] == 255 and "lightmap" in flat.list_buffers()
    assert scene.light_at(20.5, 0.5, mask=4) == (0, 0, 0)

    screen = np.full((4, 40, 4), (100, 100, 100, 255), np.uint8)
    window = screen[:, :32]
    assert scene.relight(window, out=window, bgra=True) is window and (screen[:, 32:, 0] == 100).all()
    assert [to_linear(level) for level in screen[0, 20, 2::-1]] == pytest.approx(to_linear(100) * light, rel=0.02)


def test_a_normal_map_of_the_games_own_is_read_as_told() -> None:
    scene = flat.Scene()
    scene.add(flat.Light(position=(0.5, -19.5), radius=40))
    facing_up = np.full((1, 1, 3), (128, 204, 230), np.uint8)  # It leans 0.6 towards the light.
    assert scene.light_map(normal=facing_up)[0, 0, 0] == pytest.approx(0.75**2 * 1.6, abs=0.01)
    assert scene.light_map(normal=facing_up, green_down=True)[0, 0, 0] == pytest.approx(0.75**2 * 0.4, abs=0.01)
    assert to_linear(scene.relight(normal=facing_up, green_down=True)[0, 0, 0]) == pytest.approx(0.225, abs=0.01)


@pytest.mark.parametrize("cause, mistake", [
    ("color: must have shape", lambda scene: scene.add(flat.Sheet(np.zeros((4, 4), np.uint8)))),
    ("color: a colour must be", lambda scene: scene.add(flat.Sheet(np.ones((4, 4, 4))))),
    ("tint: a colour must be", lambda scene: scene.add(flat.Layer(tint=(300, 0, 0)))),
    ("tile: must be a Tile", lambda scene: scene.add(flat.Sprite(flat.Sheet([[RED]])))),
    ("flip: must be a Flip", lambda scene: scene.add(flat.Sprite(red_and_blue(), flip=True))),
    ("properties: must map", lambda scene: scene.add(flat.Layer(properties={"path": [1, 2]}))),
    ("column: must be a whole", lambda scene: scene.add(flat.Layer()).cell(1.5, 0)),
    ("out: must be", lambda scene: scene.render((4, 4), out=np.zeros((4, 4, 4), np.uint8)[::-1])),
    ("out: must be", lambda scene: scene.light_map((4, 4), out=np.zeros((4, 4, 4)))),
    ("color: must be 4x4", lambda scene: scene.relight(np.zeros((2, 2, 4), np.uint8), size=(4, 4))),
    ("no buffer", lambda scene: scene.buffer("depth")),
    ("finite", lambda scene: scene.animate(math.nan)),
    ("came from a file", lambda scene: scene.save_lighting("lit.json"))])
def test_a_mistake_says_what_is_wrong(cause: str, mistake: Callable[[flat.Scene], object]) -> None:
    with pytest.raises(rl.InvalidArgumentError, match=cause):
        mistake(flat.Scene())

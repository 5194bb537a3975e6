"""Building and editing scenes."""
import copy
import dataclasses
import gc
import math
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pytest

import rushlight as rl
from rushlight import _native
from rushlight._values import from_c

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]

WITH_DEFAULTS = [rl.Material, rl.Object, rl.PointLight, rl.SpotLight, rl.DirectionalLight, rl.SphereLight,
                 rl.RectangleLight, rl.PerspectiveCamera, rl.OrthographicCamera, rl.Sphere, rl.Box, rl.Cylinder,
                 rl.Cone, rl.Torus, rl.flat.Light]


def scene_for(kind: Any) -> Any:
    return rl.flat.Scene() if kind is rl.flat.Light else rl.Scene()


@pytest.mark.parametrize("kind", WITH_DEFAULTS)
def test_defaults_are_the_librarys(kind: Any) -> None:
    desc, slots = _native.sized(kind._noun + "_desc"), kind()._slots()
    type_ = [_native.header.enums[slots["type"].base].index(kind._type)] if kind._type else []
    getattr(_native.c, kind._noun + "_defaults")(*type_, desc)
    for field in dataclasses.fields(kind):
        if field.default not in (None, dataclasses.MISSING):
            assert from_c(slots[field.name], getattr(desc, field.name)) == pytest.approx(field.default), field.name


@pytest.mark.parametrize("kind", WITH_DEFAULTS)
def test_every_number_reaches_the_scene_and_comes_back(kind: Any) -> None:
    given: dict[str, Any] = {}
    for place, field in enumerate(dataclasses.fields(kind)):
        value = 0.1 + place / 100
        if field.type == "float":
            given[field.name] = 1 + value if field.name.endswith("ior") else value
        elif field.type == "Vector" and field.name != "rotation":
            given[field.name] = tuple(value + axis / 1000 for axis in range(len(field.default)))
        elif field.type == "bool":
            given[field.name] = not field.default
    if kind is rl.OrthographicCamera:
        del given["f_stop"]  # It has no focal length.
    part = scene_for(kind).add(kind(**given))
    for name, value in given.items():
        assert getattr(part, name) == pytest.approx(value), name


def test_parts_are_live_views_of_the_scene() -> None:
    scene = rl.Scene()
    texture = rl.Texture(np.array([[0.0, 1.0]]), filter="nearest")
    ball = scene.add(rl.Object(rl.Sphere(2), rl.Material(normal_map=rl.TextureMap(texture, scale=(2, 3))), name="é"))
    lamp = scene.add(rl.SpotLight(parent=ball))
    scene.lights[0].update(outer_angle=1.5, inner_angle=1)
    scene.find("é").position = np.array([1e7 + 0.25, 0, 0])
    assert (lamp.inner_angle, lamp.parent, ball.world_matrix()[0, 3]) == (1, ball, 1e7 + 0.25)
    assert scene.materials[0].normal_map == rl.TextureMap(texture, scale=(2, 3))
    assert scene.textures[0].image.tolist() == [[[0, 0, 0, 255], [255, 255, 255, 255]]]

    twin = scene.add(copy.copy(lamp))
    twin.intensity = 5
    assert [light.intensity for light in scene.lights] == [100, 5]
    fog = scene.add(rl.Fog(rl.Volume("sphere", scale=(9, 9, 9), parent=ball)))
    fog.density = 0.5
    assert (fog.density, scene.objects_in(fog.volume)) == (0.5, [ball])
    scene.remove(ball)
    assert scene.lights == [] and scene.bounds() is None


def test_a_mesh_takes_any_layout_and_can_be_edited() -> None:
    scene = rl.Scene()
    mesh = scene.add(rl.Mesh(np.asfortranarray(TRIANGLE, np.int16)[::-1], colors=np.eye(3)))
    scene.add(rl.Object(mesh))
    mesh.positions = mesh.positions * 3.0
    gc.collect()
    assert scene.bounds() == ((0, 0, 0), (3, 3, 0))
    assert mesh.positions[0].tolist() == [0, 3, 0] and mesh.indices.tolist() == [[0, 1, 2]] and mesh.normals is None
    assert mesh.colors[1].tolist() == [0, 1, 0, 1]
    with pytest.raises(ValueError, match="read-only"):
        mesh.positions[0, 0] = 1


def test_a_group_of_lights_is_set_from_arrays_of_any_type_and_order() -> None:
    scene = rl.Scene()
    spot, ball = scene.add(rl.SpotLight()), scene.add(rl.SphereLight())
    group = rl.LightGroup([spot, ball])
    numbers = np.arange(6).reshape(3, 2).T
    group.update(positions=numbers + 1e7, directions=numbers, colors=numbers[::-1], intensities=[7, 8])
    assert (spot.position, ball.position) == ((1e7, 1e7 + 2, 1e7 + 4), (1e7 + 1, 1e7 + 3, 1e7 + 5))
    assert (spot.direction, spot.color, spot.intensity, ball.luminance) == ((0, 2, 4), (1, 3, 5), 7, 8)
    rl.LightGroup([]).update(positions=np.empty((0, 3)))

    with pytest.raises(rl.InvalidArgumentError, match=r"colors: must have shape \(2, 3\), got \(3, 2\)"):
        group.update(colors=numbers.T)
    with pytest.raises(rl.InvalidArgumentError, match=r"intensities\[1\]: must be finite"):
        group.update(intensities=[1, math.nan])
    with pytest.raises(rl.InvalidIdError, match=r"lights\[1\]: belongs to no scene"):
        rl.LightGroup([spot, rl.PointLight()])
    scene.remove(ball)
    with pytest.raises(rl.InvalidIdError, match=r"lights\[1\]: light 1 was removed"):
        group.update(intensities=[1, 1])
    assert spot.intensity == 7


def test_object_groups_and_texels() -> None:
    scene = rl.Scene()
    one, other = scene.add(rl.Object(scale=(2, 2, 2))), scene.add(rl.Object())
    group = rl.ObjectGroup([one, other])
    group.update(positions=np.arange(6).reshape(3, 2).T + 1e7, rotations=np.eye(4)[:2])
    assert (other.position, other.rotation, one.scale) == ((1e7 + 1, 1e7 + 3, 1e7 + 5), (0, 1, 0, 0), (2, 2, 2))
    with pytest.raises(rl.InvalidArgumentError, match=r"rotations: must have shape \(2, 4\)"):
        group.update(rotations=np.ones((2, 3)))

    atlas = scene.add(rl.Texture(np.zeros((2, 3), np.uint8), tiles=(3, 1)))
    atlas.set_texels(1, 0, np.array([[5], [6]], np.uint8))
    assert atlas.tiles == (3, 1) and atlas.image[..., 0].tolist() == [[0, 5, 0], [0, 6, 0]]
    with pytest.raises(rl.InvalidArgumentError, match=r"1x1 texels at \(3, 0\) do not fit"):
        atlas.set_texels(3, 0, np.ones((1, 1)))


def test_a_scene_file_gives_one_image_as_an_atlas_and_as_a_whole(tmp_path: Path) -> None:
    rl.write_image(tmp_path / "blocks.png", np.zeros((2, 6, 4), np.uint8))
    (tmp_path / "blocks.json").write_text("""{"rushlight": 1, "objects": [{"shape": "box", "material": {
        "base_color_map": {"image": "blocks.png", "tiles": [3, 2]}, "emission_map": "blocks.png"}}]}""")
    assert sorted(texture.tiles for texture in rl.Scene(tmp_path / "blocks.json").textures) == [(1, 1), (3, 2)]


def test_files_models_and_settings() -> None:
    scene = rl.Scene(SAMPLES / "version-1.json")
    assert [type(camera) for camera in scene.cameras] == [rl.PerspectiveCamera, rl.OrthographicCamera,
                                                          rl.CalibratedCamera, rl.MatrixCamera, rl.CalibratedCamera]
    assert scene.cameras[3].view[2, 3] == -6 and scene.lights[0].profile.peak == 1200
    scene.settings.update({"environment.color": (1, 2, 3), "shadows.cache": True})
    assert {("environment.color", "1,2,3"), ("shadows.cache", "on"), ("tonemap", "agx")} <= scene.settings.items()

    model = scene.load_model(SAMPLES / "sail.gltf")
    mill = scene.place(model, position=(0, 5, 0))
    mill.play(rl.Playback("turn", speed=0.5))
    scene.time = model.clips["turn"]  # The clip is half a turn.
    assert scene.find("sail", mill).rotation == pytest.approx((0, math.sqrt(0.5), 0, math.sqrt(0.5)))


def test_variants() -> None:
    scene = rl.Scene()
    model = scene.load_model(SAMPLES / "flag.gltf")
    assert model.variants == ["Sea green", "Navy"]
    flag = scene.place(model, variant="Navy")
    cloth: Any = scene.find("flag", flag)
    assert (flag.variant, cloth.material.name) == ("Navy", "blue")
    flag.variant = ""
    assert (flag.variant, cloth.material.name) == ("", "red")
    with pytest.raises(rl.InvalidArgumentError, match='no variant "Pink"; it has "Sea green", "Navy"'):
        flag.variant = "Pink"


@pytest.mark.parametrize("message, misuse", [
    (r"positions: must have shape \(n, 3\), got \(3, 2\)", lambda s: s.add(rl.Mesh(np.zeros((3, 2))))),
    (r"uvs: must have shape \(3, 2\), got \(4, 2\)", lambda s: s.add(rl.Mesh(TRIANGLE, uvs=np.zeros((4, 2))))),
    ("positions: must be an array of numbers", lambda s: s.add(rl.Mesh([["a"] * 3] * 3))),
    ("indices: must be whole numbers from 0 to 2", lambda s: s.add(rl.Mesh(TRIANGLE, [0, 1, 2 + 2**32]))),
    ("positions", lambda s: s.add(rl.Mesh(np.full((3, 3), np.nan)))),
    ("image: must have shape", lambda s: s.add(rl.Texture(np.zeros((3, 8, 8), np.uint8)))),
    ("image: must be uint8, or floats", lambda s: s.add(rl.Texture(np.full((2, 2), np.nan)))),
    ("position: must be 3 numbers", lambda s: s.add(rl.PointLight(position=(1, 2)))),
    ("intensity: must be .* got nan", lambda s: s.add(rl.PointLight(intensity=math.nan))),
    ("intensity: must be a number", lambda s: s.add(rl.PointLight(intensity="9"))),
    ("id: must be a whole number in range", lambda s: s.add(rl.Object(id=-1))),
    ("alpha_mode: must be one of opaque, mask, blend", lambda s: s.add(rl.Material(alpha_mode="cut"))),
    ("material: must be a Material or None", lambda s: s.add(rl.Object(material=rl.Box()))),
    ('did you mean "tonemap"', lambda s: s.settings.update({"tonemp": "agx"})),
])
def test_a_wrong_value_is_named(message: str, misuse: Callable[[rl.Scene], object]) -> None:
    with pytest.raises(rl.InvalidArgumentError, match=message):
        misuse(rl.Scene())


def test_stale_and_foreign_parts_are_named() -> None:
    with rl.Scene() as scene:
        box, lamp = scene.add(rl.Object(rl.Box())), scene.add(rl.PointLight())
        with pytest.raises(rl.InvalidIdError, match="another scene"):
            rl.Scene().add(rl.Object(box.mesh))
        with pytest.raises(rl.InUseError):
            scene.remove(box.mesh)
        with pytest.raises(AttributeError, match="no field 'colour'"):
            lamp.colour = (1, 0, 0)
        scene.remove(lamp)
        with pytest.raises(rl.InvalidIdError, match="was removed"):
            lamp.intensity = 1
    with pytest.raises(rl.InvalidIdError, match="destroyed"):
        box.position


def test_errors_and_warnings_of_files(tmp_path: Path) -> None:
    with pytest.raises(OSError, match="absent.glb"):
        rl.Scene(tmp_path / "absent.glb")
    (tmp_path / "a.gltf").write_text('{"asset": {"version": "2.0"}, "extensionsUsed": ["ACME_sparkle"]}')
    with pytest.warns(rl.RushlightWarning, match="ACME_sparkle"):
        rl.Scene(tmp_path / "a.gltf")


def test_a_flat_scene() -> None:
    scene = rl.flat.Scene()
    scene.set("ambient", (0, 0, 0))
    scene.set("upscale", 2)
    scene.add(rl.flat.Light(radius=40))
    wall = scene.add(rl.flat.Occluder([[5, -5], [5, 5]], closed=False))
    assert scene.light_at(20, 0) == (0, 0, 0)
    wall.position = (0, 50)
    assert scene.light_at(20, 0)[0] == pytest.approx(0.75**2, abs=1e-3)
    assert scene.render((8, 4)).shape == (8, 16, 4)


def test_lights_have_names_and_fogs_a_softness(tmp_path: Path) -> None:
    (tmp_path / "named.json").write_text('{"rushlight": 1, "lights": [{"type": "directional", "name": "moon"}]}')
    scene = rl.Scene(tmp_path / "named.json")
    torch = scene.add(rl.PointLight(name="torché"))
    torch.intensity = 5
    assert scene.find_light("torché") == torch
    assert isinstance(scene.find_light("moon"), rl.DirectionalLight)
    with pytest.raises(rl.InvalidArgumentError, match='no light is named "mon"; did you mean "moon"'):
        scene.find_light("mon")
    assert scene.add(rl.Fog(rl.Volume(), softness=0.25)).softness == 0.25
    with pytest.raises(rl.InvalidArgumentError, match="softness"):
        scene.add(rl.Fog(rl.Volume(), softness=math.nan))

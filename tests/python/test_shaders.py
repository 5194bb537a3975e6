"""Materials with the user's own GLSL, through the C API."""
import copy
from pathlib import Path

import pytest

import rushlight as rl

SOURCE = """uniform float speed = 1.0;
uniform vec3 tint;
void surface(Point at, inout Surface s) { s.base_color = tint * speed; }
"""


def test_parameters_are_live_and_outlast_other_edits() -> None:
    scene = rl.Scene()
    material = scene.add(rl.Material(shader=rl.MaterialShader(SOURCE), parameters={"tint": (1, 0.5, 0)}))
    material.parameters["speed"] = 2
    material.roughness = 0.25
    assert material.parameters == {"speed": 2, "tint": (1, 0.5, 0)} and material.shader == scene.shaders[0]
    twin = scene.add(copy.copy(material))
    del material.parameters["tint"]
    assert list(material.parameters) == ["speed"] and len(twin.parameters) == 2
    material.shader = None
    assert material.parameters == {}


def test_a_material_with_a_wrong_parameter_is_not_added() -> None:
    scene, material = rl.Scene(), rl.Material(shader=rl.MaterialShader(SOURCE), parameters={"sped": 2})
    with pytest.raises(rl.InvalidArgumentError, match='did you mean "speed"'):
        scene.add(material)
    assert scene.materials == []
    material.parameters = {"speed": 2}
    assert scene.add(material).parameters == {"speed": 2}


def test_a_reload_that_fails_names_the_line_and_keeps_the_code(tmp_path: Path) -> None:
    scene, path = rl.Scene(), tmp_path / "paint.glsl"
    path.write_text(SOURCE)
    shader = scene.load_shader(path)
    path.write_text(SOURCE.replace("* speed", "* sped"))
    with pytest.raises(rl.FormatError, match="paint.glsl:3: 'sped'"):
        shader.reload()
    assert "sped" not in shader.source
    path.write_text(SOURCE.replace("1.0", "7.0"))
    shader.reload()
    assert "7.0" in shader.source


def test_a_confined_scene_needs_trust_for_its_shaders() -> None:
    pond = Path(__file__).parents[2] / "examples" / "shaders" / "pond.json"
    with pytest.raises(rl.FileError, match="confined"):
        rl.Scene(pond, confined=True)
    assert len(rl.Scene(pond, confined=True, trust_code=True).shaders) == 3

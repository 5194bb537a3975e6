"""2D maps, lit. Lengths are pixels, y runs down, and angles are radians."""
from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any, Literal, Sequence

import numpy as np
import numpy.typing as npt

from ._entity import Entity, Part, part_of, store
from ._native import PathLike, Resource, c, encoded, header, listed, load_options, made, sized
from ._values import Array, Rows, Vector, pointer_to, rows
from .errors import InvalidArgumentError
from .scene import SettingValue, setting_text

__all__ = ["Light", "Occluder", "Scene"]


@dataclass(eq=False, kw_only=True)
class Light(Entity, noun="flat_light"):
    type: Literal["point", "cone", "directional"] = "point"
    position: Vector = (0, 0)
    radius: float = 128
    color: Vector = (1, 1, 1)
    intensity: float = 1
    radial_falloff: float = 0
    height: float = 0
    normal_strength: float = 1
    angle: float = 0
    spread: float = math.pi / 3
    cone_softness: float = 0
    softness: float = 0
    glow: float = 0
    cast_shadows: bool = True
    mask: int = 0xFFFFFFFF
    flicker: float = 0
    flicker_speed: float = 8


@dataclass(eq=False)
class Occluder(Entity, noun="flat_occluder"):
    """Casts a shadow and is not drawn."""

    points: Rows  # (n, 2)
    closed: bool = True
    position: Vector = (0, 0)

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, {name: value for name, value in fields.items() if name != "points"}, scene)
        if "points" in fields:
            points = rows("points", fields["points"], 2)
            desc.points, desc.point_count = pointer_to(points, np.float32, self._slots()["points"].ctype), len(points)

    def _load(self, desc: Any, name: str) -> Any:
        if name != "points":
            return super()._load(desc, name)
        points: Array = np.ctypeslib.as_array(desc.points, (desc.point_count, 2))
        return points.copy()


class Scene(Resource):
    """A 2D scene with its renderer."""

    def __init__(self, path: PathLike | None = None, *, confined: bool = False,
                 allow: PathLike | Sequence[PathLike] = ()) -> None:
        """Empty; or from a Tiled map, an LDtk project or a 2D scene file."""
        options = load_options(confined, allow)
        handle = made(c.flat_scene_create) if path is None else made(c.flat_scene_load_with, encoded(path), options)
        self._own(handle, c.flat_scene_destroy)
        self._renderer = Resource()
        self._renderer._own(made(c.flat_renderer_create), c.flat_renderer_destroy)

    def __enter__(self) -> Scene:
        return self

    def add(self, part: Part) -> Part:
        if type(part) not in (Light, Occluder):
            raise InvalidArgumentError(f"a 2D scene cannot add {part!r}")
        return part._join(self)

    def remove(self, part: Light | Occluder) -> None:
        getattr(c, part._noun + "_remove")(self._handle, part._id_in(self))

    @property
    def lights(self) -> list[Light]:
        return [part_of(self, Light, handle) for handle in listed(c.flat_light_list, self._handle)]

    def set(self, key: str, value: SettingValue) -> None:
        """Changes a setting, such as `ambient`."""
        c.flat_setting_set(self._handle, encoded(key), setting_text(value))

    def light_at(self, x: float, y: float) -> tuple[float, ...]:
        """The light on flat ground there, in linear RGB."""
        color = (ctypes.c_float * 3)()
        c.flat_light_at(self._handle, x, y, 0, color)
        return tuple(color)

    def render(self, size: tuple[int, int] | None = None, *, position: Vector | None = None,
               time: float = 0) -> npt.NDArray[np.uint8]:
        """(height, width, 4) sRGB. `position` is the top left corner. By default it is the file's own view."""
        view = sized("flat_view")
        c.flat_scene_view(self._handle, view)
        given = {"time": time, "size": view.size if size is None else size,
                 "position": view.position if position is None else position}
        store(view, header.structs["rush_flat_view"], given, self)
        target = header.types["rush_pixels"]()
        c.flat_output_size(self._handle, view, target.size)
        picture = np.empty((target.size[1], target.size[0], 4), np.uint8)
        target.data = picture.ctypes.data
        c.flat_render(self._renderer._handle, self._handle, view, target)
        return picture

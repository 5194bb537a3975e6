"""2D lights, what blocks them, and the look of a whole scene."""
from __future__ import annotations

import ctypes
import math
import numbers
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Sequence

import numpy as np

from ._flat_values import FlatEntity, Rgba, load_points, store_points, with_alpha, without
from ._native import Resource, c, sized
from ._values import Rows, Vector, pointer_to

EVERY_MASK = 0xFFFFFFFF


@dataclass(eq=False, kw_only=True)
class Light(FlatEntity, noun="flat_light"):
    type: Literal["point", "cone", "directional"] = "point"
    position: Vector = (0, 0)
    radius: float = 128
    color: Vector = (1, 1, 1)  # Linear.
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
    mask: int = EVERY_MASK
    flicker: float = 0
    flicker_speed: float = 8


class Blocking(NamedTuple):
    """How something blocks light."""

    transmission: Vector = (0, 0, 0)
    height: float = math.inf
    mask: int = EVERY_MASK


class Outline(NamedTuple):
    """A polygon, or an open line."""

    points: Rows  # (n, 2)
    closed: bool = True


@dataclass(eq=False)
class Occluder(FlatEntity, noun="flat_occluder"):
    """Casts a shadow and is not drawn."""

    _tuples = {"blocking": Blocking}

    points: Rows  # (n, 2)
    closed: bool = True
    position: Vector = (0, 0)
    blocking: Blocking = Blocking()

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, without(fields, "points"), scene)
        if "points" in fields:
            store_points(desc, fields["points"])

    def _load(self, desc: Any, name: str) -> Any:
        return load_points(desc) if name == "points" else super()._load(desc, name)


@dataclass(eq=False, kw_only=True)
class Look(FlatEntity, noun="flat_look"):
    """What applies to a whole scene. `Scene.look` is the live one."""

    ambient: Vector | float | None = None  # None is 1 until the scene has a light, and then 0.
    background: Rgba = (0, 0, 0, 0)
    shadows: bool = True
    wall_depth: float = 8
    light_scale: float = 1
    emission_scale: float = 1
    bounce: float = 0
    emission_glow: float = 0
    bounce_distance: float = 32
    exposure: float = 0
    tonemap: Literal["none", "neutral", "agx", "aces"] = "none"
    bands: int = 0
    dither: Literal["none", "ordered", "blue_noise"] = "none"
    palette: Sequence[Rgba] = ()
    upscale: int = 1
    scanlines: float = 0
    smooth_scroll: bool = False

    def _fetch(self) -> Any:
        assert self._scene is not None
        desc = sized("flat_look_desc")
        c.flat_look_get(self._scene._handle, desc)
        return desc

    def _send(self, desc: Any, scene: Resource) -> None:
        c.flat_look_set(scene._handle, desc)

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, without(fields, "ambient", "palette"), scene)
        if "ambient" in fields:
            desc.automatic_ambient = fields["ambient"] is None
            ambient = 1 if desc.automatic_ambient else fields["ambient"]
            super()._store(desc, {"ambient": [ambient] * 3 if isinstance(ambient, numbers.Real) else ambient}, scene)
        if "palette" in fields:
            colors = np.array([with_alpha("palette", color) for color in fields["palette"]]).reshape(-1, 4)
            desc.palette, desc.palette_count = pointer_to(colors, np.uint8, ctypes.POINTER(ctypes.c_uint8)), len(colors)

    def _load(self, desc: Any, name: str) -> Any:
        if name == "palette":
            return tuple(tuple(desc.palette[4 * place:4 * place + 4]) for place in range(desc.palette_count))
        is_automatic = desc.automatic_ambient and tuple(desc.ambient) == (1, 1, 1)
        return None if name == "ambient" and is_automatic else super()._load(desc, name)

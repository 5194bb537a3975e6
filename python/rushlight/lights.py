"""Lights and local fog. Metres and radians; colours are linear."""
from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any, Literal

from ._entity import Entity, load, store
from ._native import Resource, c, header
from ._values import Vector
from .geometry import Object
from .materials import Texture


class Profile(Entity, noun="profile"):
    """From Scene.load_ies()."""

    @property
    def peak(self) -> float:
        """The intensity at which a light with the profile is the lamp as it was measured."""
        assert self._scene is not None
        candela = ctypes.c_float()
        c.profile_peak(self._scene._handle, self._id, candela)
        return candela.value


@dataclass(eq=False, kw_only=True)
class Light(Entity, noun="light"):
    color: Vector = (1, 1, 1)
    cast_shadows: bool = True
    parent: Object | None = None
    name: str = ""
    layer_mask: int = 255  # An object in none of these layers neither takes its light nor blocks it.


@dataclass(eq=False, kw_only=True)
class PointLight(Light, type="point"):
    position: Vector = (0, 0, 0)
    intensity: float = 100  # Candela.
    range: float = math.inf
    radius: float = 0  # It softens shadows.
    on_camera: bool = False  # It stands in the space of whichever camera renders.
    profile: Profile | None = None
    direction: Vector = (0, -1, 0)  # With `up`, it aims the profile.
    up: Vector = (0, 1, 0)


@dataclass(eq=False, kw_only=True)
class SpotLight(Light, type="spot"):
    position: Vector = (0, 0, 0)
    direction: Vector = (0, 0, -1)
    intensity: float = 100  # Candela, on the axis.
    range: float = math.inf
    inner_angle: float = 0  # From the axis.
    outer_angle: float = math.pi / 4
    radius: float = 0
    on_camera: bool = False
    profile: Profile | None = None
    cookie: Texture | None = None
    up: Vector = (0, 1, 0)


@dataclass(eq=False, kw_only=True)
class DirectionalLight(Light, type="directional"):
    direction: Vector = (0, -1, 0)  # The way the light travels.
    intensity: float = 1  # Lux.
    angular_diameter: float = 0


@dataclass(eq=False, kw_only=True)
class SphereLight(Light, type="sphere"):
    position: Vector = (0, 0, 0)
    radius: float = 0.1
    luminance: float = 1000  # cd/m²
    range: float = math.inf
    id: int = 0  # Its number in the `id` buffer. With 0 the scene gives it one of its own.


@dataclass(eq=False, kw_only=True)
class RectangleLight(Light, type="rectangle"):
    position: Vector = (0, 0, 0)
    direction: Vector = (0, -1, 0)
    up: Vector = (0, 1, 0)
    size: Vector = (1, 1)
    luminance: float = 100  # cd/m²
    range: float = math.inf
    id: int = 0  # Its number in the `id` buffer. With 0 the scene gives it one of its own.


@dataclass(frozen=True)
class Volume:
    """A shape that is a metre wide before it is scaled."""

    shape: Literal["box", "sphere", "cone"] = "box"
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)
    parent: Object | None = None

    def _describe(self, scene: Resource) -> Any:
        desc = header.types["rush_volume"]()
        store(desc, header.structs["rush_volume"], vars(self), scene)
        return desc


@dataclass(eq=False)
class Fog(Entity, noun="fog"):
    """A volume filled with fog or a murky fluid."""

    volume: Volume
    density: float = 0.1  # Extinction per metre.
    albedo: Vector = (1, 1, 1)
    anisotropy: float = 0
    softness: float = 0  # The share of the way from the surface to the centre over which the density rises.

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, {name: value for name, value in fields.items() if name != "volume"}, scene)
        if "volume" in fields:
            desc.volume = fields["volume"]._describe(scene)

    def _load(self, desc: Any, name: str) -> Any:
        if name != "volume":
            return super()._load(desc, name)
        assert self._scene is not None
        slots = header.structs["rush_volume"]
        return Volume(**{key: load(slot, getattr(desc.volume, key), self._scene) for key, slot in slots.items()})

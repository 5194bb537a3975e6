"""Lights and local fog. Metres and radians; colours are linear."""
from __future__ import annotations

import ctypes
import math
from dataclasses import dataclass
from typing import Any, Iterable, Literal

import numpy as np

from ._entity import Entity, load, store
from ._native import Resource, c, header, sized
from ._values import Rows, Vector, as_array
from .errors import InvalidArgumentError, InvalidIdError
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


class LightGroup:
    """Lights of one scene, of any kinds, that are set together from arrays. Make it once, and keep it."""

    def __init__(self, lights: Iterable[Light]) -> None:
        self.lights = tuple(lights)
        self._scene: Resource | None = None
        for index, light in enumerate(self.lights):
            if not isinstance(light, Light):
                raise InvalidArgumentError(f"lights[{index}]: must be a Light, got a {type(light).__name__}")
            self._scene = self._scene or light._scene
            if light._scene is None or light._scene is not self._scene:
                raise InvalidIdError(f"lights[{index}]: belongs to no scene, or to another than the first light's")
        self._handles = (ctypes.c_uint64 * len(self.lights))(*(light._id for light in self.lights))

    def __len__(self) -> int:
        return len(self.lights)

    def update(self, *, positions: Rows | None = None, directions: Rows | None = None, colors: Rows | None = None,
               intensities: Vector | None = None) -> None:
        """Sets the given fields in one edit. Each has a row of three for every light; `intensities` has one number.

        A light ignores a field that it lacks. The intensity of a sphere or a rectangle is its luminance.
        """
        desc = sized("light_arrays")
        given = {"positions": positions, "directions": directions, "colors": colors, "intensities": intensities}
        arrays = {name: as_array(name, value) for name, value in given.items() if value is not None}
        for name, array in arrays.items():
            shape = (len(self),) if name == "intensities" else (len(self), 3)
            if array.shape != shape:
                raise InvalidArgumentError(f"{name}: must have shape {shape}, got {array.shape}")
            pointer = header.structs["rush_light_arrays"][name].ctype
            # `desc` would not keep a converted array alive.
            arrays[name] = np.require(array, pointer._type_, ("C", "A"))
            setattr(desc, name, arrays[name].ctypes.data_as(pointer))
        if self._scene is not None:
            c.light_set_many(self._scene._handle, self._handles, len(self), desc)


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

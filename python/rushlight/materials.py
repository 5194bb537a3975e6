"""Textures and materials."""
from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, Literal, MutableMapping, Union

import numpy as np

from ._entity import Entity, load, store
from ._native import Resource, c, header
from ._values import Array, Vector, as_array, to_c, to_image, view_of
from .errors import Error, InvalidArgumentError, InvalidIdError
from .shaders import MaterialShader, Parameters, ParameterValue, to_parameters

Wrap = Literal["repeat", "clamp", "mirror"]


def _as_rgba(value: object, name: str = "image") -> Array:
    image = as_array(name, value)
    if image.ndim not in (2, 3) or np.atleast_3d(image).shape[2] not in (1, 3, 4):
        raise InvalidArgumentError(f"{name}: must have shape (height, width[, 3 or 4]), got {image.shape}")
    if image.dtype.kind == "f" and np.all((image >= 0) & (image <= 1)):
        image = np.rint(image * 255).astype(np.uint8)
    if image.dtype != np.uint8:
        raise InvalidArgumentError(f"{name}: must be uint8, or floats from 0 to 1 with no NaN, got other {image.dtype}")
    image = np.atleast_3d(image)
    rgba = np.full((*image.shape[:2], 4), 255, np.uint8)
    rgba[..., :max(image.shape[2], 3)] = image
    return rgba


@dataclass(eq=False, repr=False)
class Texture(Entity, noun="texture"):
    """Grey, RGB or RGBA, in rows from the top. A material reads it as sRGB where it wants a colour."""

    image: Array  # uint8, or floats from 0 to 1. Reading it gives a read-only RGBA copy; assign to change it.
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    filter: Literal["linear", "nearest"] = "linear"
    mipmaps: bool = True
    tiles: tuple[int, int] = (1, 1)  # The columns and rows of an atlas.

    def set_texels(self, x: int, y: int, part: Array) -> None:
        """Replaces the part whose top left texel is (x, y). It costs as much as that part, not the whole."""
        if self._scene is None:
            raise InvalidIdError("this Texture belongs to no scene")
        corner = to_c(self._slots()["tiles"]._replace(name="x and y"), (x, y))
        c.texture_set_texels(self._scene._handle, self._id, *corner, to_image("part", _as_rgba(part, "part")))

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, {name: value for name, value in fields.items() if name != "image"}, scene)
        if "image" in fields:
            desc.image = to_image("image", _as_rgba(fields["image"]))

    def _load(self, desc: Any, name: str) -> Any:
        if name != "image":
            return super()._load(desc, name)
        image = view_of(desc.image).copy()
        image.flags.writeable = False
        return image


@dataclass(frozen=True)
class TextureMap:
    """A material's use of a texture. The coordinates are scaled, rotated, then offset."""

    texture: Texture | None
    uv_set: int = 0
    offset: Vector = (0, 0)
    rotation: float = 0
    scale: Vector = (1, 1)


Map = Union[Texture, TextureMap, None]


@dataclass(eq=False, kw_only=True)
class Material(Entity, noun="material"):
    """glTF's metallic-roughness material. Colours are linear. Each map multiplies its factor, with glTF's channels."""

    base_color: Vector = (0.8, 0.8, 0.8)
    metallic: float = 0
    roughness: float = 0.5
    emission: Vector = (0, 0, 0)  # cd/m²
    alpha: float = 1
    # With none, a cutoff makes it "mask" and an alpha below 1 "blend", as in a scene file.
    alpha_mode: Literal["opaque", "mask", "blend"] | None = None
    alpha_cutoff: float | None = None  # 0.5 by default.
    double_sided: bool = False
    unlit: bool = False
    specular: float = 1
    specular_color: Vector = (1, 1, 1)
    ior: float = 1.5
    transmission: float = 0
    thickness: float = 0
    attenuation_color: Vector = (1, 1, 1)
    attenuation_distance: float = math.inf
    clearcoat: float = 0
    clearcoat_roughness: float = 0
    sheen_color: Vector = (0, 0, 0)
    sheen_roughness: float = 0
    iridescence: float = 0
    iridescence_ior: float = 1.3
    iridescence_thickness_min: float = 100
    iridescence_thickness_max: float = 400
    anisotropy: float = 0
    anisotropy_rotation: float = 0
    diffuse_transmission: float = 0
    diffuse_transmission_color: Vector = (1, 1, 1)
    dispersion: float = 0
    normal_scale: float = 1
    clearcoat_normal_scale: float = 1
    occlusion_strength: float = 1
    base_color_map: Map = None
    metallic_roughness_map: Map = None
    normal_map: Map = None
    occlusion_map: Map = None
    emission_map: Map = None
    specular_map: Map = None
    specular_color_map: Map = None
    transmission_map: Map = None
    thickness_map: Map = None
    clearcoat_map: Map = None
    clearcoat_roughness_map: Map = None
    clearcoat_normal_map: Map = None
    sheen_color_map: Map = None
    sheen_roughness_map: Map = None
    iridescence_map: Map = None
    iridescence_thickness_map: Map = None
    anisotropy_map: Map = None
    diffuse_transmission_map: Map = None
    diffuse_transmission_color_map: Map = None
    name: str = ""
    shader: MaterialShader | None = None  # Changing it drops the parameters.
    parameters: MutableMapping[str, ParameterValue] = field(default_factory=dict)  # For the shader's uniforms.
    max_displacement: float = 0.5  # Metres. The shader's vertex() moves no vertex further.

    def update(self, **fields: Any) -> None:
        if self._scene is None or "parameters" not in fields:
            return super().update(**fields)
        parameters = to_parameters(fields.pop("parameters"))
        if fields:
            super().update(**fields)
        c.material_set_parameters(self._scene._handle, self._id, parameters, len(parameters))

    def __copy__(self) -> Material:
        copy = super().__copy__()
        copy.parameters = dict(self.parameters)
        return copy

    def _join(self, scene: Resource) -> Material:
        fields, parameters = dict(self.__dict__), to_parameters(self.parameters)
        super()._join(scene)
        try:
            if parameters:
                c.material_set_parameters(scene._handle, self._id, parameters, len(parameters))
        except Error:
            c.material_remove(scene._handle, self._id)
            self.__dict__ = fields
            raise
        return self

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        factors = {name: value for name, value in fields.items() if name != "parameters"
                   if not name.endswith("_map") and not (name in ("alpha_mode", "alpha_cutoff") and value is None)}
        super()._store(desc, factors, scene)
        if "alpha_mode" not in factors and load(self._slots()["alpha_mode"], desc.alpha_mode, scene) == "opaque":
            if "alpha_cutoff" in factors or ("alpha" in factors and desc.alpha < 1):
                super()._store(desc, {"alpha_mode": "mask" if "alpha_cutoff" in factors else "blend"}, scene)
        for name, value in fields.items():
            if name.endswith("_map"):
                use = value if isinstance(value, TextureMap) else TextureMap(value)
                store(getattr(desc, name), header.structs["rush_map"], vars(use), scene)

    def _load(self, desc: Any, name: str) -> Any:
        if name == "parameters":
            return Parameters(self)
        if not name.endswith("_map"):
            return super()._load(desc, name)
        assert self._scene is not None
        use = getattr(desc, name)
        values = {key: load(slot, getattr(use, key), self._scene) for key, slot in header.structs["rush_map"].items()}
        return TextureMap(**values) if use.texture else None

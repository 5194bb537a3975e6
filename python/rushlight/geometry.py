"""Meshes, shapes, and the objects that place them."""
from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, Literal, Sequence

import numpy as np

from ._entity import Entity
from ._native import Resource, c, encoded, header, listed
from ._values import Array, Rows, Vector, as_array, pointer_to, rows, to_c, vector
from .errors import InvalidArgumentError, InvalidIdError
from .materials import Material

_WIDTHS = {"positions": 3, "normals": 3, "tangents": 4, "uvs": 2, "second_uvs": 2, "colors": 4}

Bounds = tuple[tuple[float, ...], tuple[float, ...]]  # The lowest and the highest corner.


def bounds_from(function: Any, *handles: int) -> Bounds | None:
    low, high = (ctypes.c_double * 3)(), (ctypes.c_double * 3)()
    function(*handles, low, high)
    return (tuple(low), tuple(high)) if low[0] <= high[0] else None


def _vertices_from(function: Any, *handles: int) -> Array:
    count = ctypes.c_size_t()
    function(*handles, None, 0, count)
    points = np.empty((count.value, 3))
    function(*handles, points.ctypes.data_as(ctypes.POINTER(ctypes.c_double)), len(points), count)
    return points[:count.value]


def facing(forward: Vector, up: Vector = (0, 1, 0)) -> tuple[float, ...]:
    """The rotation, a quaternion (x, y, z, w), that turns -Z to `forward`."""
    rotation = (ctypes.c_float * 4)()
    c.rotation_facing(vector("forward", forward), vector("up", up), rotation)
    return tuple(rotation)


@dataclass(eq=False, repr=False)
class Mesh(Entity, noun="mesh"):
    """Triangles, anticlockwise from the front. Reading a field gives a read-only copy; assign to change it."""

    positions: Rows  # (n, 3)
    indices: Rows | Vector | None = None  # (m, 3) or flat. With none, the positions are taken in threes.
    normals: Rows | None = None  # (n, 3). With none, it is flat.
    uvs: Rows | None = None  # (n, 2), with (0, 0) at the top left of an image.
    colors: Rows | None = None  # (n, 3) or (n, 4), linear.
    tangents: Rows | None = None  # (n, 4), as in glTF.
    second_uvs: Rows | None = None

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        count = len(rows("positions", fields["positions"], 3)) if "positions" in fields else desc.vertex_count
        for name, width in _WIDTHS.items():
            value = fields[name] if name in fields else self._load(desc, name)
            if name == "colors" and value is not None and as_array(name, value).shape[1:] == (3,):
                value = np.pad(value, ((0, 0), (0, 1)), constant_values=1)
            array = None if value is None else rows(name, value, width)
            if array is not None and len(array) != count:
                raise InvalidArgumentError(f"{name}: must have shape ({count}, {width}), got {array.shape}")
            setattr(desc, name, None if array is None else pointer_to(array, np.float32, self._slots()[name].ctype))
        desc.vertex_count = count
        if "indices" in fields:
            indices = as_array("indices", [] if fields["indices"] is None else fields["indices"])
            if indices.ndim != 1:
                rows("indices", indices, 3)
            if indices.size and (indices.dtype.kind == "f" or indices.min() < 0 or indices.max() >= count):
                raise InvalidArgumentError(f"indices: must be whole numbers from 0 to {count - 1}")
            desc.index_count = indices.size
            desc.indices = pointer_to(indices, np.uint32, self._slots()["indices"].ctype)

    def _load(self, desc: Any, name: str) -> Array | None:
        if not getattr(desc, name):
            return None
        shape = (desc.index_count // 3, 3) if name == "indices" else (desc.vertex_count, _WIDTHS[name])
        array: Array = np.ctypeslib.as_array(getattr(desc, name), shape).copy()
        array.flags.writeable = False
        return array


class Shape(Entity, noun="shape"):
    """A mesh that is made from its sizes, centred on the origin, with its axis along Y. They are fixed once added."""

    def update(self, **fields: Any) -> None:
        if self._scene is not None:
            raise InvalidArgumentError("a shape is fixed once it is added; scale its object, or give that a new shape")
        super().update(**fields)


@dataclass(eq=False)
class Sphere(Shape, type="sphere"):
    radius: float = 0.5
    segments: int = 64


@dataclass(eq=False)
class Quad(Shape, type="quad"):
    """In the XZ plane, facing +Y."""

    size: Vector = (1, 1)

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        desc.size[:2] = to_c(header.structs["rush_light_desc"]["size"], fields["size"])

    def _load(self, desc: Any, name: str) -> Vector:
        return tuple(desc.size[:2])


@dataclass(eq=False)
class Box(Shape, type="box"):
    size: Vector = (1, 1, 1)


@dataclass(eq=False)
class Cylinder(Shape, type="cylinder"):
    radius: float = 0.5
    height: float = 1
    segments: int = 48


@dataclass(eq=False)
class Cone(Shape, type="cone"):
    radius: float = 0.5
    height: float = 1
    segments: int = 48


@dataclass(eq=False)
class Torus(Shape, type="torus"):
    radius: float = 0.5
    tube_radius: float = 0.15
    segments: int = 64


@dataclass(frozen=True)
class Playback:
    """A clip that a copy of a model plays. It shows the moment `time + speed * scene.time`."""

    clip: str
    time: float = 0
    speed: float = 1
    weight: float = 1
    loop: bool = False


@dataclass(eq=False)
class Object(Entity, noun="object"):
    """A node of the hierarchy. With a mesh it is drawn."""

    mesh: Mesh | Shape | None = None
    material: Material | None = None
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)  # A quaternion (x, y, z, w); see facing().
    scale: Vector = (1, 1, 1)
    parent: Object | None = None
    visible: bool = True
    cast_shadows: Literal["static", "dynamic", "disabled"] = "static"
    id: int = 0  # Its number in the `id` buffer. With 0 the scene fills it in: one given above it, or its own.
    name: str = ""
    tint: Vector = (1, 1, 1)  # Multiplies the base colour, of all that hangs from it too.
    layers: int = 0  # Eight bits, for the masks of lights and cameras. With 0, its parent's, or else 1.

    def world_matrix(self) -> Array:
        """4x4, from the object's space to the world, for column vectors."""
        matrix = (ctypes.c_double * 16)()
        c.object_world_matrix(self._scene_handle(), self._id, matrix)
        return np.array(matrix).reshape(4, 4).T

    def bounds(self) -> Bounds | None:
        """Tight round it and what is visible below it, as posed, in the world. None if there is no mesh."""
        return bounds_from(c.object_bounds, self._scene_handle(), self._id)

    def vertices(self) -> Array:
        """(n, 3): the vertices of the same meshes, with skins and morphs applied. No pose changes their order."""
        return _vertices_from(c.object_vertices, self._scene_handle(), self._id)

    def play(self, *clips: str | Playback) -> None:
        """Replaces what a copy of a model plays. Several clips blend, and none is the rest pose."""
        slots = header.structs["rush_playback"]
        playing: Sequence[Playback] = [Playback(clip) if isinstance(clip, str) else clip for clip in clips]
        values = [tuple(to_c(slot, getattr(one, name)) for name, slot in slots.items()) for one in playing]
        c.copy_play(self._scene_handle(), self._id, (header.types["rush_playback"] * len(values))(*values), len(values))

    @property
    def variant(self) -> str:
        """Which of its model's variants a copy has; "" for the model's own materials."""
        name = ctypes.c_char_p()
        c.copy_variant(self._scene_handle(), self._id, name)
        return (name.value or b"").decode()

    @variant.setter
    def variant(self, name: str) -> None:
        c.copy_set_variant(self._scene_handle(), self._id, encoded(name))

    def _scene_handle(self) -> int:
        if self._scene is None:
            raise InvalidIdError("this Object is in no scene yet")
        return self._scene._handle


class Model(Entity, noun="model"):
    """From Scene.load_model(). Nothing of it shows until Scene.place()."""

    def bounds(self) -> Bounds | None:
        """Tight round it at rest, in its own space. None if it has no mesh."""
        assert self._scene is not None
        return bounds_from(c.model_bounds, self._scene._handle, self._id)

    def vertices(self) -> Array:
        """(n, 3): at rest, in its own space."""
        assert self._scene is not None
        return _vertices_from(c.model_vertices, self._scene._handle, self._id)

    @property
    def clips(self) -> dict[str, float]:
        """The names of its animations, and their lengths in seconds."""
        assert self._scene is not None
        clips = listed(c.clip_list, self._scene._handle, self._id)
        return {clip.name.decode(errors="replace"): clip.duration for clip in clips}

    @property
    def variants(self) -> list[str]:
        """The names of its other sets of materials, such as a product's colourways."""
        assert self._scene is not None
        return [name.decode() for name in listed(c.variant_list, self._scene._handle, self._id)]

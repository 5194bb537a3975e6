"""Many parts of a scene that are set together from arrays."""
from __future__ import annotations

import ctypes
from typing import Any, Iterable, Mapping, Sequence

import numpy as np

from ._entity import Entity
from ._native import Resource, c, header, sized
from ._values import Rows, Vector, as_array
from .errors import InvalidArgumentError, InvalidIdError
from .geometry import Object
from .lights import Light


class _Group:
    def __init__(self, parts: Sequence[object], kind: type[Entity]) -> None:
        self._scene: Resource | None = None
        self._handles = (ctypes.c_uint64 * len(parts))()
        noun = kind._noun
        for index, part in enumerate(parts):
            if not isinstance(part, kind):
                wanted = ("an " if kind is Object else "a ") + kind.__name__
                raise InvalidArgumentError(f"{noun}s[{index}]: must be {wanted}, got a {type(part).__name__}")
            self._scene = self._scene or part._scene
            if part._scene is None or part._scene is not self._scene:
                raise InvalidIdError(f"{noun}s[{index}]: belongs to no scene, or to another than the first {noun}'s")
            self._handles[index] = part._id

    def __len__(self) -> int:
        return len(self._handles)

    def _set(self, function: Any, struct: str, fields: Mapping[str, tuple[object, tuple[int, ...]]]) -> None:
        """Each field has its values, and the shape of one."""
        desc = sized(struct)
        arrays = {name: as_array(name, value) for name, (value, _) in fields.items() if value is not None}
        for name, array in arrays.items():
            shape = (len(self), *fields[name][1])
            if array.shape != shape:
                raise InvalidArgumentError(f"{name}: must have shape {shape}, got {array.shape}")
            pointer = header.structs["rush_" + struct][name].ctype
            # `desc` would not keep a converted array alive.
            arrays[name] = np.require(array, pointer._type_, ("C", "A"))
            setattr(desc, name, arrays[name].ctypes.data_as(pointer))
        if self._scene is not None:
            function(self._scene._handle, self._handles, len(self), desc)


class LightGroup(_Group):
    """Lights of one scene, of any kinds, that are set together from arrays. Make it once, and keep it."""

    def __init__(self, lights: Iterable[Light]) -> None:
        self.lights = tuple(lights)
        super().__init__(self.lights, Light)

    def update(self, *, positions: Rows | None = None, directions: Rows | None = None, colors: Rows | None = None,
               intensities: Vector | None = None) -> None:
        """Sets the given fields in one edit. Each has a row of three for every light; `intensities` has one number.

        A light ignores a field that it lacks. The intensity of a sphere or a rectangle is its luminance.
        """
        self._set(c.light_set_many, "light_arrays", {"positions": (positions, (3,)), "directions": (directions, (3,)),
                                                     "colors": (colors, (3,)), "intensities": (intensities, ())})


class ObjectGroup(_Group):
    """Objects of one scene that are moved together from arrays. Make it once, and keep it."""

    def __init__(self, objects: Iterable[Object]) -> None:
        self.objects = tuple(objects)
        super().__init__(self.objects, Object)

    def update(self, *, positions: Rows | None = None, rotations: Rows | None = None,
               scales: Rows | None = None) -> None:
        """Sets the given fields in one edit. Each has a row for every object; a rotation is (x, y, z, w)."""
        self._set(c.object_set_transforms, "transform_arrays",
                  {"positions": (positions, (3,)), "rotations": (rotations, (4,)), "scales": (scales, (3,))})

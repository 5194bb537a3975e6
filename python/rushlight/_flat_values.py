"""The values in 2D descriptors that are more than numbers: small structs, points and properties."""
from __future__ import annotations

import ctypes
import numbers
import types
from typing import Any, ClassVar, Iterable, Mapping, Sequence, Union

import numpy as np

from ._entity import Entity, load, store
from ._native import Resource, encoded, header
from ._values import Array, Rows, as_array, pointer_to, rows
from .errors import InvalidArgumentError

Rgba = Union[Sequence[int], Array]  # sRGB from 0 to 255. Alpha may be left out.
Properties = Mapping[str, Union[bool, float, str]]

_PROPERTY_FIELDS = header.enums["rush_flat_property_type"]  # Each type is named after the field that holds it.


def to_struct(struct: str, fields: Mapping[str, Any], scene: Resource) -> Any:
    desc = header.types[struct]()
    store(desc, header.structs[struct], dict(fields), scene)
    return desc


def from_struct(struct: str, desc: Any, names: Iterable[str], scene: Resource) -> dict[str, Any]:
    return {name: load(header.structs[struct][name], getattr(desc, name), scene) for name in names}


def array_of(struct: str, items: Sequence[Any]) -> Any:
    return (header.types[struct] * len(items))(*items)


def with_alpha(name: str, colors: object) -> Array:
    """One colour, or an array of them."""
    array = as_array(name, colors)
    if array.ndim == 0 or array.shape[-1] not in (3, 4) or array.dtype.kind == "f" or (array & 255 != array).any():
        given = repr(colors) if array.ndim < 2 else f"{array.dtype} of shape {array.shape}"
        raise InvalidArgumentError(f"{name}: a colour must be 3 or 4 whole numbers from 0 to 255, got {given}")
    filled = np.full(array.shape[:-1] + (4,), 255, np.uint8)
    filled[..., :array.shape[-1]] = array
    return filled


def store_points(desc: Any, given: Rows) -> None:
    points = rows("points", given, 2)
    desc.points, desc.point_count = pointer_to(points, np.float32, ctypes.POINTER(ctypes.c_float)), len(points)


def load_points(desc: Any) -> Array:
    return np.array(desc.points[:2 * desc.point_count], np.float32).reshape(-1, 2)


def to_properties(properties: Properties) -> Any:
    if not isinstance(properties, Mapping):
        raise InvalidArgumentError(f"properties: must be a dict, got {properties!r}")
    items = []
    for name, value in properties.items():
        if not isinstance(name, str) or not isinstance(value, (str, numbers.Real, np.bool_)):
            raise InvalidArgumentError(f"properties: must map names to bools, numbers or text, got {name!r}: {value!r}")
        field = "flag" if isinstance(value, (bool, np.bool_)) else "text" if isinstance(value, str) else "number"
        item = header.types["rush_flat_property"](encoded(name), _PROPERTY_FIELDS.index(field))
        setattr(item, field, encoded(value) if isinstance(value, str) else value)
        items.append(item)
    return array_of("rush_flat_property", items)


def from_properties(items: Iterable[Any]) -> Properties:
    """Read-only, since a change to it would not reach the scene."""
    values = {item.name.decode(errors="replace"): getattr(item, _PROPERTY_FIELDS[item.type]) for item in items}
    return types.MappingProxyType({name: value.decode(errors="replace") if isinstance(value, bytes) else value
                                   for name, value in values.items()})


class FlatEntity(Entity):
    """A part of a 2D scene. Its fields may be colours in bytes, and named tuples that stand for C structs."""

    _tuples: ClassVar[dict[str, Any]] = {}  # Their classes, by field.

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        for name, value in fields.items():
            slot = self._slots()[name]
            if name in self._tuples:
                setattr(desc, name, to_struct(slot.base, fields_of(name, value, self._tuples[name]), scene))
            else:
                super()._store(desc, {name: with_alpha(name, value) if slot.base == "uint8_t" else value}, scene)

    def _load(self, desc: Any, name: str) -> Any:
        assert self._scene is not None
        if kind := self._tuples.get(name):
            return kind(**from_struct(self._slots()[name].base, getattr(desc, name), kind._fields, self._scene))
        return super()._load(desc, name)


def fields_of(name: str, value: Any, kind: type) -> dict[str, Any]:
    """Of a named tuple that must be of this kind."""
    if not isinstance(value, kind):
        raise InvalidArgumentError(f"{name}: must be a {kind.__name__}, got {value!r}")
    given: Any = value
    return dict(given._asdict())


def without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}

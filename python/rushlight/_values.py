"""Python values to and from the fields of C structs. A wrong one is an InvalidArgumentError that names its field."""
from __future__ import annotations

import ctypes
import math
import operator
from typing import Any, Sequence, Union

import numpy as np
import numpy.typing as npt

from ._header import Slot
from ._native import encoded, header
from .errors import InvalidArgumentError

Array = npt.NDArray[Any]
Vector = Union[Sequence[float], Array]
Rows = Union[Sequence[Sequence[float]], Array]

_INTEGER_RANGES = {"uint8_t": range(1 << 8), "int32_t": range(-1 << 31, 1 << 31), "uint32_t": range(1 << 32),
                   "uint64_t": range(1 << 64)}
_REALS = ("float", "double")
_PIXEL_TYPES = [np.dtype(name) for name in header.enums["rush_pixel_type"]]


def choice(name: str, enum: str, word: object) -> int:
    words = header.enums[enum]
    if word not in words:
        raise InvalidArgumentError(f"{name}: must be one of {', '.join(words)}, got {word!r}")
    return words.index(str(word))


def _number(slot: Slot, value: Any) -> object:
    try:
        if slot.base == "bool":
            return (False, True)[(False, True).index(value)]
        if slot.base not in _INTEGER_RANGES:
            return value.__float__()
        if operator.index(value) in _INTEGER_RANGES[slot.base]:
            return operator.index(value)
    except (AttributeError, OverflowError, TypeError, ValueError):
        pass
    wanted = {"bool": "a bool", "float": "a number", "double": "a number"}.get(slot.base, "a whole number in range")
    raise InvalidArgumentError(f"{slot.name}: must be {wanted}, got {value!r}")


def to_c(slot: Slot, value: Any) -> Any:
    """For a number, a vector, a 4x4 matrix, a choice or text."""
    if type(value) is float and slot.base in _REALS and not slot.length:
        return value
    if slot.length == 16:
        matrix = rows(slot.name, value, 4)
        if len(matrix) != 4:
            raise InvalidArgumentError(f"{slot.name}: must have shape (4, 4), got {matrix.shape}")
        return slot.ctype(*matrix.T.flat)
    if slot.length:
        if not hasattr(value, "__len__") or getattr(value, "ndim", 1) != 1 or len(value) != slot.length:
            raise InvalidArgumentError(f"{slot.name}: must be {slot.length} numbers, got {value!r}")
        return slot.ctype(*[_number(slot, part) for part in value])
    if slot.base in header.enums:
        return choice(slot.name, slot.base, value)
    if slot.base == "char":
        return encoded(value)
    return _number(slot, value)


def from_c(slot: Slot, value: Any) -> Any:
    if slot.length == 16:
        return np.array(value).reshape(4, 4).T
    if slot.length:
        return tuple(value)
    if slot.base in header.enums:
        return header.enums[slot.base][value]
    return value.decode(errors="replace") if slot.base == "char" else value


def scalar(name: str, base: str, value: object) -> Any:
    return to_c(Slot(name, base, header.types[base]), value)


def vector(name: str, value: Vector) -> Any:
    return to_c(Slot(name, "float", ctypes.c_float * 3, 3), value)


def as_array(name: str, value: object) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "fiu":
        raise InvalidArgumentError(f"{name}: must be an array of numbers, got a {type(value).__name__} of other things")
    return array


def rows(name: str, value: object, width: int) -> Array:
    array = as_array(name, value)
    if array.ndim != 2 or array.shape[1] != width:
        raise InvalidArgumentError(f"{name}: must have shape (n, {width}), got {array.shape}")
    return array


def pointer_to(array: Array, dtype: type, ctype: Any) -> Any:
    """It keeps its data alive, and so does a struct that it is stored in."""
    data: Any = np.array(array, dtype, order="C")
    return ctypes.cast((ctypes.c_char * data.nbytes).from_buffer(data), ctype)


def to_image(name: str, value: object) -> Any:
    array = as_array(name, value)
    if array.dtype.kind == "f":
        array = array.astype(np.float32, copy=False)
    if array.ndim not in (2, 3) or array.dtype not in _PIXEL_TYPES:
        raise InvalidArgumentError(f"{name}: must have shape (height, width) or (height, width, channels), and be "
                                   f"uint8, uint32 or float, got {array.dtype} of shape {array.shape}")
    height, width, channels = np.atleast_3d(array).shape
    data = pointer_to(array, array.dtype.type, ctypes.c_void_p)
    return header.types["rush_image"](data, (width, height), channels, _PIXEL_TYPES.index(array.dtype))


def layout_of(image: Any) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and the type of a rush_image's array."""
    width, height = image.size
    return (height, width) if image.channels == 1 else (height, width, image.channels), _PIXEL_TYPES[image.type]


def view_of(image: Any, owner: object = None, *stacked: int) -> Array:
    """The pixels of a rush_image, or of so many in a row, not copied. The array keeps `owner` alive."""
    shape, dtype = layout_of(image)
    memory: Any = (ctypes.c_char * (math.prod(stacked + shape) * dtype.itemsize)).from_address(image.data)
    memory.owner = owner
    return np.frombuffer(memory, dtype).reshape(stacked + shape)

"""Hands a buffer that lies in a GPU's memory to another library, by the DLPack protocol."""
from __future__ import annotations

import ctypes
from typing import Any

import numpy as np

from ._native import Resource, c, encoded

_CUDA = 2  # DLPack's number for that kind of device.
_UNTAKEN = b"dltensor"  # A library that takes the tensor renames its capsule.


def _python_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


_Destructor = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_new_capsule = _python_function("PyCapsule_New", ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, _Destructor)
_has_name = _python_function("PyCapsule_IsValid", ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p)
_tensor_in = _python_function("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)


def _destroy_untaken(capsule: int) -> None:
    if _has_name(capsule, _UNTAKEN):
        c.dlpack_destroy(_tensor_in(capsule, _UNTAKEN))


_destructor = _Destructor(_destroy_untaken)


class GpuArray:
    """For torch.from_dlpack(), jax.dlpack.from_dlpack() or cupy.from_dlpack(). None of them copies it."""

    def __init__(self, frames: Resource, buffer: str, shape: tuple[int, ...], dtype: np.dtype[Any],
                 device: int) -> None:
        self._frames, self._buffer, self._device = frames, buffer, device
        self.shape, self.dtype = shape, dtype

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._device

    def __dlpack__(self, *, stream: object = None, max_version: object = None, dl_device: object = None,
                   copy: bool | None = None) -> object:
        """The GPU has finished it by now, so any stream may read it."""
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a GpuArray makes no copies; take it as it is, and copy that")
        tensor = ctypes.c_void_p()
        c.frames_dlpack(self._frames._handle, encoded(self._buffer), tensor)
        return _new_capsule(tensor, _UNTAKEN, _destructor)

    def __array__(self, *arguments: object, **options: object) -> None:
        raise TypeError("this buffer was left on the GPU; take it with from_dlpack(), or render without on_gpu")

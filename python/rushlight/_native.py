"""The C library: `c.light_add(...)` calls rush_light_add, and raises its error."""
from __future__ import annotations

import atexit
import collections
import ctypes
import os
import types
import warnings
from pathlib import Path
from typing import Any, Sequence, Union

from . import errors
from ._header import Header

PathLike = Union[str, "os.PathLike[str]"]

FOLDER = Path(__file__).parent / "native"
header = Header("".join((FOLDER / f"{part}.h").read_text("utf-8") for part in ("base", "scene", "renderer", "flat")))

_ERRORS = {
    "invalid_argument": errors.InvalidArgumentError, "invalid_id": errors.InvalidIdError, "in_use": errors.InUseError,
    "file": errors.FileError, "format": errors.FormatError, "limit": errors.LimitError,
    "no_device": errors.NoDeviceError, "out_of_memory": errors.OutOfMemoryError, "device": errors.DeviceError}

# Warnings come from any thread, and wait here for the call to return.
_warnings: collections.deque[bytes] = collections.deque()


def _check(result: int, function: object, arguments: object) -> None:
    message = c.last_error().decode(errors="replace") if result else ""
    while _warnings:
        try:
            warning = _warnings.popleft()
        except IndexError:  # Another thread took it.
            break
        warnings.warn(warning.decode(errors="replace"), errors.RushlightWarning, stacklevel=3)
    if result:
        raise _ERRORS.get(header.enums["rush_result"][result], errors.Error)(message)


def _bind() -> Any:
    library = ctypes.CDLL(str(FOLDER / "librushlight.so"))  # A CDLL releases the GIL for each call.
    functions = {}
    for name, (result, parameters) in header.functions.items():
        function: Any = getattr(library, name)
        function.restype = result.ctype
        function.argtypes = [parameter.ctype for parameter in parameters]
        if result.base == "rush_result":
            function.errcheck = _check
        functions[name.removeprefix("rush_")] = function
    return types.SimpleNamespace(**functions)


c = _bind()
_Handler = header.types["rush_warning_handler"]
_handler = _Handler(lambda user, message: _warnings.append(message))
c.set_warning_handler(_handler, None)
atexit.register(c.set_warning_handler, _Handler(), None)


def sized(name: str) -> Any:
    """A descriptor that is zero but for its size."""
    struct = header.types["rush_" + name]
    return struct(ctypes.sizeof(struct))


def made(function: Any, *arguments: object) -> int:
    """The handle that a function gives out through its last parameter."""
    handle = ctypes.c_uint64()
    function(*arguments, handle)
    return handle.value


def listed(function: Any, *arguments: object) -> list[Any]:
    count = ctypes.c_size_t()
    function(*arguments, None, 0, count)
    items = (function.argtypes[-3]._type_ * count.value)()
    function(*arguments, items, len(items), count)
    return list(items)[:count.value]


def encoded(text: PathLike) -> bytes:
    data = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in data:
        raise errors.InvalidArgumentError(f"{text!r} holds a null character")
    return data


def load_options(confined: bool, allow: PathLike | Sequence[PathLike], trust_code: bool = False) -> Any:
    folders = [encoded(folder) for folder in ([allow] if isinstance(allow, (str, os.PathLike)) else allow)]
    options = sized("load_options")
    options.confined = confined
    options.trust_code = trust_code
    options.allowed = (ctypes.c_char_p * len(folders))(*folders)
    options.allowed_count = len(folders)
    return options


class Resource:
    """Owns a handle, until close(), the end of a `with` block, or garbage collection."""

    _handle = 0

    def _own(self, handle: int, destroy: Any) -> None:
        self._handle = handle
        self._destroy = destroy

    def close(self) -> None:
        """Frees it now. Using it afterwards is an InvalidIdError."""
        if destroy := self.__dict__.pop("_destroy", None):
            destroy(self._handle)

    def __del__(self) -> None:
        self.close()

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; make one in each process")

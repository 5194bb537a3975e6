"""Many cameras at once."""
from __future__ import annotations

import ctypes
import operator
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator, Mapping, Sequence

import numpy as np
import numpy.typing as npt

from ._dlpack import GpuArray
from ._entity import store
from ._native import Resource, c, encoded, header, listed, made, sized
from ._values import Array, Rows, Vector, as_array, layout_of, rows, view_of
from .cameras import Camera
from .errors import Error, InvalidArgumentError
from .frame import Buffers, Frame, FrameStats, stats_from
from .scene import Scene, SettingValue, setting_text

Size = tuple[int, int]


@dataclass
class View:
    """A camera of Renderer.render_views() that differs from the rest."""

    camera: Camera
    size: Size | None = None
    settings: Mapping[str, SettingValue] = field(default_factory=dict)  # Over the scene's.
    exposure_from: int | None = None  # The place in the list of an earlier view, whose exposure this one takes.
    view: int | None = None  # The number of its sequence. A still that has one starts it anew.
    next_camera: Camera | None = None


@dataclass
class Poses:
    """One camera in many places, as arrays. It takes the place of a list of cameras, and is far quicker to make."""

    camera: Camera
    positions: Rows  # (views, 3)
    rotations: Rows  # (views, 4)

    @staticmethod
    def look_at(camera: Camera, eyes: Rows, targets: Rows | Vector) -> Poses:
        """Upright, towards one target for each or for all."""
        positions, ends = rows("eyes", eyes, 3), rows("targets", np.atleast_2d(as_array("targets", targets)), 3)
        if len(ends) not in (1, len(positions)):
            raise InvalidArgumentError(f"targets: must be 1 or {len(positions)} points, got {len(ends)}")
        back = positions.astype(np.float64) - ends
        if not (apart := back.any(axis=1)).all():
            raise InvalidArgumentError(f"views[{apart.argmin()}]: its eye and its target are the same point")
        x, y, z = back.T
        turn, tilt = np.arctan2(x, z + 0.0) / 2, np.arctan2(-y, np.hypot(x, z)) / 2
        return Poses(camera, positions, np.stack([np.cos(turn) * np.sin(tilt), np.sin(turn) * np.cos(tilt),
                                                  -np.sin(turn) * np.sin(tilt), np.cos(turn) * np.cos(tilt)], axis=1))


def _column(descs: Any, name: str, dtype: type, width: int) -> Array:
    """One field of each struct in a C array, to write to."""
    return np.ndarray((len(descs), width), dtype, descs, getattr(descs._type_, name).offset,
                      (ctypes.sizeof(descs._type_), np.dtype(dtype).itemsize))


def _repeated(desc: Any, count: int) -> Any:
    descs = (type(desc) * count).from_buffer_copy(bytes(desc) * count)
    descs.original = desc  # It keeps alive what they point to.
    return descs


def _describe_poses(view: Any, poses: Poses) -> Any:
    positions, rotations = rows("positions", poses.positions, 3), rows("rotations", poses.rotations, 4)
    if not 0 < len(positions) == len(rotations):
        raise InvalidArgumentError(f"cameras: there must be at least one position, and a rotation for each, got "
                                   f"{len(positions)} and {len(rotations)}")
    cameras, views = _repeated(view.camera.contents, len(positions)), _repeated(view, len(positions))
    _column(cameras, "position", np.float64, 3)[:] = positions
    _column(cameras, "rotation", np.float32, 4)[:] = rotations
    addresses = ctypes.addressof(cameras) + ctypes.sizeof(cameras._type_) * np.arange(len(cameras))
    _column(views, "camera", np.uintp, 1)[:, 0] = addresses
    views.cameras = cameras
    return views


def _describe_view(desc: Any, view: View, scene: Scene) -> None:
    given = {name: value for name in ("size", "exposure_from", "view") if (value := getattr(view, name)) is not None}
    store(desc, header.structs["rush_view_desc"], given, scene)
    if "size" in given and tuple(desc.size) == (0, 0):
        raise InvalidArgumentError("size: must be at least 1 by 1")
    if "exposure_from" in given and desc.exposure_from < 0:
        raise InvalidArgumentError(f"exposure_from: must be an earlier view, got {view.exposure_from}")
    desc.has_view = "view" in given
    settings = [encoded(key) + b"=" + setting_text(value) for key, value in view.settings.items()]
    desc.settings = (ctypes.c_char_p * len(settings))(*settings)
    desc.settings_count = len(settings)


def describe_views(scene: Scene, next_scene: Scene | None, views: Sequence[Camera | View] | Poses,
                   own_size: Callable[[Camera], Size | None]) -> Any:
    if isinstance(views, Poses):
        return _describe_poses(describe_views(scene, None, [views.camera], own_size)[0], views)
    default = sized("view_desc")
    c.view_defaults(default)
    descs = _repeated(default, len(views))
    for place, (desc, view) in enumerate(zip(descs, views)):
        camera, next_camera = (view.camera, view.next_camera) if isinstance(view, View) else (view, None)
        try:
            if camera is None:
                raise InvalidArgumentError("camera: must be a Camera, got None")
            scene._aim(desc, camera, next_scene, next_camera)
            if size := own_size(camera):
                store(desc, header.structs["rush_view_desc"], {"size": size}, scene)
            if isinstance(view, View):
                _describe_view(desc, view, scene)
        except Error as error:
            raise type(error)(f"views[{place}]: {error}") from None
    return descs


class _Stacks(Resource):
    """The C frames, which live until the Frames and all of their arrays are gone."""


class Frames(Buffers):
    """The buffers of several views. `frames.light` has shape (views, height, width, 4), and `frames[0]` is a Frame.

    The GPU may still be at work on them, and reading waits: start the next batch first, to overlap the two.
    """

    def __init__(self, handle: int, buffers: Sequence[str], count: int) -> None:
        self._stacks = _Stacks()
        self._stacks._own(handle, c.frames_destroy)
        self._count = count
        self.buffers = tuple(buffers)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Frame]:
        return (self[place] for place in range(self._count))

    def __getitem__(self, key: str | int) -> Any:
        """A buffer of all views by its name, as an array or a GpuArray; or a copy of one view by its place."""
        if not isinstance(key, str):
            place = range(self._count)[operator.index(key)]
            return Frame(made(c.frames_view, self._stacks._handle, place), self.buffers)
        self._check_kept(key)
        stack = header.types["rush_image_stack"]()
        c.frames_stack(self._stacks._handle, encoded(key), stack)
        if stack.cuda_device < 0:
            return view_of(stack.first, self._stacks, stack.views)
        shape, dtype = layout_of(stack.first)
        return GpuArray(self._stacks, key, (stack.views, *shape), dtype, stack.cuda_device)

    @property
    def exposure(self) -> npt.NDArray[np.float64]:
        """(views,): each as FrameStats.exposure."""
        return np.array(listed(c.frames_get_exposures, self._stacks._handle), np.float64)

    @property
    def stats(self) -> FrameStats:
        """Of the whole batch."""
        return stats_from(c.frames_get_stats, self._stacks._handle)

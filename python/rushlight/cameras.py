"""Cameras. Each looks along its own -Z, with +Y up."""
from __future__ import annotations

import ctypes
import math
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Iterator, Literal, TypeVar

import numpy as np

from ._entity import Entity
from ._header import Slot
from ._native import Resource, c, header, made
from ._values import Array, Rows, Vector, as_array, to_c
from .errors import InvalidArgumentError
from .geometry import Object, facing

AnyCamera = TypeVar("AnyCamera", bound="Camera")

_POINT = header.structs["rush_camera_desc"]["position"]
_SIZE = header.structs["rush_camera_desc"]["size"]
_DOUBLES = ctypes.POINTER(ctypes.c_double)


@dataclass(eq=False, kw_only=True)
class Camera(Entity, noun="camera"):
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)
    parent: Object | None = None
    name: str = ""
    f_stop: float = 0  # Depth of field. With 0 all is sharp.
    focus_distance: float = 0  # The depth that is sharp. An f_stop needs one.
    sensor_height: float = 0.024  # Metres. With the field of view it gives the focal length.
    shutter: float = 0  # Seconds, centred on the picture's moment. Above 0, what moves is blurred.
    layer_mask: int = 255  # It looks through objects in none of these layers.

    def look_at(self: AnyCamera, eye: Vector, target: Vector, up: Vector = (0, 1, 0)) -> AnyCamera:
        """Moves and turns it, and returns it."""
        start, end = to_c(Slot("eye", *_POINT[1:]), eye), to_c(Slot("target", *_POINT[1:]), target)
        self.update(position=tuple(start), rotation=facing([b - a for a, b in zip(start, end)], up))
        return self

    def intrinsics(self, size: tuple[int, int] | None = None) -> Array:
        """OpenCV's 3x3 camera matrix, for a picture of this width and height. The default is render_still()'s."""
        return self._matrices(size)[0]

    def world_to_camera(self) -> Array:
        """The 4x4 matrix into OpenCV's camera space, where x is right, y is down and z is forward."""
        return self._matrices(None)[1]

    def project(self, points: Vector | Rows, size: tuple[int, int] | None = None) -> Array:
        """Takes points of the world, of shape (..., 3), through the lens to x, y and depth.

        The centre of the top left pixel is (0, 0). A point that the lens cannot see gives NaN.
        """
        given = np.array(as_array("points", points), np.float64, order="C")
        if given.shape[-1:] != (3,):
            raise InvalidArgumentError(f"points: must have shape (..., 3), got {given.shape}")
        projected = np.empty_like(given)
        with self._arguments(size) as arguments:
            c.camera_project(*arguments, given.ctypes.data_as(_DOUBLES), given.size // 3,
                             projected.ctypes.data_as(_DOUBLES))
        return projected

    def _matrices(self, size: tuple[int, int] | None) -> tuple[Array, Array]:
        intrinsics, pose = (ctypes.c_double * 9)(), (ctypes.c_double * 16)()
        with self._arguments(size) as arguments:
            c.camera_matrices(*arguments, intrinsics, pose)
        return np.array(intrinsics).reshape(3, 3).T.copy(), np.array(pose).reshape(4, 4).T.copy()

    @contextmanager
    def _arguments(self, size: tuple[int, int] | None) -> Iterator[tuple[Any, ...]]:
        """A scene that knows it, its descriptor, and the picture's width and height."""
        if size is None:
            own = getattr(self, "size", (0, 0))
            size = own if tuple(own) != (0, 0) else (1280, 720)
        scene = self._scene if self.parent is None else getattr(self.parent, "_scene", None)
        if scene is None and self.parent is not None:
            raise InvalidArgumentError(f"parent: must be an Object that a scene has added, got {self.parent!r}")
        stand_in = Resource()
        try:
            if scene is None:
                scene = stand_in
                scene._own(made(c.scene_create), c.scene_destroy)
            yield scene._handle, self._describe(scene), *to_c(_SIZE, size)
        finally:
            stand_in.close()


@dataclass(eq=False, kw_only=True)
class PerspectiveCamera(Camera, type="perspective"):
    vertical_fov: float = math.radians(50)
    near_plane: float = 0.05


@dataclass(eq=False, kw_only=True)
class OrthographicCamera(Camera, type="orthographic"):
    height: float = 2
    near_plane: float = 0
    far_plane: float = 1000


@dataclass(eq=False, kw_only=True)
class CalibratedCamera(Camera, type="calibrated"):
    """Intrinsics in pixels, as OpenCV has them."""

    fx: float
    fy: float
    cx: float
    cy: float
    size: tuple[int, int] = (0, 0)  # The width and height that they were measured at; by default the picture's.
    near_plane: float = 0.05
    distortion: Vector | Rows = ()  # None, or the first 4, 5, 8, 12 or 14 of OpenCV's k1, k2, p1, p2, k3, ...
    fisheye: bool = False  # OpenCV's fisheye model, whose distortion is none, or k1 to k4.

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, {name: value for name, value in fields.items() if name != "distortion"}, scene)
        if "distortion" not in fields:
            return
        # OpenCV gives a row or a column, and takes None for no distortion.
        given = as_array("distortion", () if fields["distortion"] is None else fields["distortion"])
        if given.size > len(desc.distortion) or given.squeeze().ndim > 1:
            raise InvalidArgumentError(f"distortion: must be 4, 5, 8, 12 or 14 numbers, got shape {given.shape}")
        desc.distortion[:given.size] = given.ravel().tolist()
        desc.distortion_count = given.size

    def _load(self, desc: Any, name: str) -> Any:
        return tuple(desc.distortion[:desc.distortion_count]) if name == "distortion" else super()._load(desc, name)


@dataclass(eq=False, kw_only=True)
class EquirectangularCamera(Camera, type="equirectangular"):
    """It sees all round: 360 degrees across the picture and 180 down it, with its -Z in the middle."""

    near_plane: float = 0.05


@dataclass(eq=False, kw_only=True)
class MatrixCamera(Camera, type="matrices"):
    """4x4 matrices that act on column vectors: clip = projection @ view @ point."""

    view: Rows
    projection: Rows
    depth_range: Literal["minus_one_to_one", "zero_to_one", "one_to_zero"] = "minus_one_to_one"
    y_down: bool = False

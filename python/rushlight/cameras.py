"""Cameras. Each looks along its own -Z, with +Y up."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, TypeVar

from ._entity import Entity
from ._header import Slot
from ._native import header
from ._values import Rows, Vector, to_c
from .geometry import Object, facing

AnyCamera = TypeVar("AnyCamera", bound="Camera")

_POINT = header.structs["rush_camera_desc"]["position"]


@dataclass(eq=False, kw_only=True)
class Camera(Entity, noun="camera"):
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)
    parent: Object | None = None
    name: str = ""
    shutter: float = 0  # Seconds, centred on the picture's moment. Above 0, what moves is blurred.

    def look_at(self: AnyCamera, eye: Vector, target: Vector, up: Vector = (0, 1, 0)) -> AnyCamera:
        """Moves and turns it, and returns it."""
        start, end = to_c(Slot("eye", *_POINT[1:]), eye), to_c(Slot("target", *_POINT[1:]), target)
        self.update(position=tuple(start), rotation=facing([b - a for a, b in zip(start, end)], up))
        return self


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
    """Pinhole intrinsics in pixels, as OpenCV has them."""

    fx: float
    fy: float
    cx: float
    cy: float
    size: tuple[int, int] = (0, 0)  # The width and height that they were measured at; by default the picture's.
    near_plane: float = 0.05


@dataclass(eq=False, kw_only=True)
class MatrixCamera(Camera, type="matrices"):
    """4x4 matrices that act on column vectors: clip = projection @ view @ point."""

    view: Rows
    projection: Rows
    depth_range: Literal["minus_one_to_one", "zero_to_one", "one_to_zero"] = "minus_one_to_one"
    y_down: bool = False

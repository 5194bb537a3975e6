"""Decals."""
from __future__ import annotations

from dataclasses import dataclass

from ._entity import Entity
from ._values import Vector
from .geometry import Object
from .materials import Material


@dataclass(eq=False)
class Decal(Entity, noun="decal"):
    """A picture that is stuck on the surfaces round a point. The one that was added or changed last lies on top."""
    material: Material
    position: Vector = (0, 0, 0)
    normal: Vector = (0, 1, 0)  # Out of the surface.
    up: Vector = (0, 1, 0)
    size: Vector = (1, 1)
    depth: float = 0  # How far it reaches in front of its plane and behind. With 0, enough to fold it all.
    parent: Object | None = None
    layer_mask: int = 255

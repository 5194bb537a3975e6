"""Decals and billboards."""
from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ._entity import Entity
from ._native import c, header, sized
from ._values import Rows, Vector, as_array, rows
from .errors import InvalidArgumentError, InvalidIdError
from .geometry import Object
from .materials import Material, Texture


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


@dataclass(eq=False, kw_only=True)
class Billboards(Entity, noun="billboards"):
    """A set of pictures that face the eye, for smoke and sparks. It is empty until set_arrays()."""
    texture: Texture | None = None  # With none, each is a soft round puff.
    additive: bool = False  # They add their light, and hide nothing.
    size: float = 1  # This and the next three are for those that have none of their own.
    color: Vector = (1, 1, 1)  # The share of light that they scatter. Black ones cost no rays.
    opacity: float = 1
    emission: Vector = (0, 0, 0)  # cd/m²
    softness: float = 1  # They fade out within this many times their radius of a surface, or of the eye.
    columns: int = 1  # Of frames in the texture.
    rows: int = 1
    layers: int = 1

    def set_arrays(self, positions: Rows, *, sizes: Vector | None = None, colors: Rows | None = None,
                   opacities: Vector | None = None, emissions: Rows | None = None, rotations: Vector | None = None,
                   stretches: Rows | None = None, frames: Vector | None = None) -> None:
        """Replaces all of its billboards. Each array has a number, or a row of three, for every position.

        A billboard is drawn longer by its stretch: for a spark, its velocity times a moment.
        """
        if self._scene is None:
            raise InvalidIdError("these Billboards are in no scene yet")
        desc = sized("billboard_arrays")
        desc.count = len(rows("positions", positions, 3)) if as_array("positions", positions).size else 0
        given = {"positions": positions if desc.count else None, "sizes": sizes, "colors": colors,
                 "opacities": opacities, "emissions": emissions, "rotations": rotations, "stretches": stretches,
                 "frames": frames}
        arrays = {name: as_array(name, value) for name, value in given.items() if value is not None}
        for name, array in arrays.items():
            shape = (desc.count, 3) if name in ("positions", "colors", "emissions", "stretches") else (desc.count,)
            if array.shape != shape:
                raise InvalidArgumentError(f"{name}: must have shape {shape}, got {array.shape}")
            if name == "frames" and array.size and (array.dtype.kind == "f" or array.min() < 0 or array.max() >> 24):
                raise InvalidArgumentError("frames: must be whole numbers from 0 to 16777215")
            pointer = header.structs["rush_billboard_arrays"][name].ctype
            # `desc` would not keep a converted array alive.
            arrays[name] = np.require(array, pointer._type_, ("C", "A"))
            setattr(desc, name, arrays[name].ctypes.data_as(pointer))
        c.billboards_set_arrays(self._scene._handle, self._id, desc)

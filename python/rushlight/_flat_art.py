"""2D art: sheets, the tiles cut from them, and the layers and sprites that show those."""
from __future__ import annotations

import ctypes
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Sequence

import numpy.typing as npt

from ._entity import handle_of, part_of
from ._flat_light import Blocking, Outline
from ._flat_values import (FlatEntity, Properties, Rgba, array_of, fields_of, from_properties, from_struct, load_points,
                           store_points, to_properties, to_struct, with_alpha, without)
from ._native import Resource, c, header, listed
from ._values import Vector, as_array, scalar, to_image
from .errors import InvalidArgumentError, InvalidIdError

Casts = Literal["automatic", "none", "box", "shapes", "alpha"]


@dataclass(eq=False, repr=False)
class Sheet(FlatEntity, noun="flat_sheet"):
    """The images of a tileset or a sprite: (height, width, 3 or 4), from 0 to 255. A scene takes them for good."""

    color: npt.ArrayLike
    normal: npt.ArrayLike | None = None
    emission: npt.ArrayLike | None = None
    green_down: bool = False
    red_left: bool = False
    bevel: float = 0  # With no normal map, above 0 makes one, rounded over this many pixels.

    def __repr__(self) -> str:
        return "Sheet(...)"

    def _fetch(self) -> Any:
        raise AttributeError("a Sheet cannot be read or changed once a scene has added it; add another")

    def _join(self, scene: Resource) -> Sheet:
        super()._join(scene)
        self._kept = None  # It holds a second copy of the pixels.
        return self

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, without(fields, "color", "normal", "emission"), scene)
        for name in "color", "normal", "emission":
            if fields.get(name) is not None:
                if (pixels := as_array(name, fields[name])).ndim != 3:
                    raise InvalidArgumentError(f"{name}: must have shape (height, width, 3 or 4), got {pixels.shape}")
                setattr(desc, name, to_image(name, with_alpha(name, pixels)))


@dataclass(eq=False)
class Tile(FlatEntity, noun="flat_tile"):
    """A rectangle of a sheet, for cells and sprites to show. It does not change once added."""

    _adder = "_add_with"

    sheet: Sheet | None
    area: Sequence[int] = (0, 0, 0, 0)  # x, y, width and height. All 0 is the whole sheet.
    offset: Vector = (0, 0)
    scale: Vector = (1, 1)
    shapes: Sequence[Outline] = ()  # Collision shapes, from its top left.
    animation: Sequence[tuple[Tile, float]] = ()  # Tiles that are shown in its place, each for so many seconds.
    properties: Properties = field(default_factory=dict)

    def _send(self, desc: Any, scene: Resource) -> None:
        raise AttributeError("a Tile does not change once a scene has added it; add another")

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, without(fields, "shapes", "animation", "properties"), scene)
        shapes, steps = [], []
        for shape in fields.get("shapes", ()):
            shapes.append(to_struct("rush_flat_outline", without(fields_of("shapes", shape, Outline), "points"), scene))
            store_points(shapes[-1], shape.points)
        for step in fields.get("animation", ()):
            if not isinstance(step, Sequence) or len(step) != 2:
                raise InvalidArgumentError(f"animation: each step must be a Tile and its seconds, got {step!r}")
            steps.append(to_struct("rush_flat_animation_step", {"tile": step[0], "seconds": step[1]}, scene))
        properties = to_properties(fields.get("properties", {}))
        desc.shapes, desc.shape_count = array_of("rush_flat_outline", shapes), len(shapes)
        desc.animation, desc.animation_count = array_of("rush_flat_animation_step", steps), len(steps)
        desc.properties, desc.property_count = properties, len(properties)

    def _load(self, desc: Any, name: str) -> Any:
        assert self._scene is not None
        if name == "shapes":
            return tuple(Outline(load_points(shape), shape.closed) for shape in desc.shapes[:desc.shape_count])
        if name == "animation":
            steps = desc.animation[:desc.animation_count]
            return tuple((part_of(self._scene, Tile, step.tile), step.seconds) for step in steps)
        if name == "properties":
            return from_properties(desc.properties[:desc.property_count])
        return super()._load(desc, name)


class Flip(NamedTuple):
    """As in Tiled: first x and y are swapped, then the others apply."""

    horizontal: bool = False
    vertical: bool = False
    diagonal: bool = False


class Cell(NamedTuple):
    tile: Tile | None  # None for an empty cell.
    flip: Flip = Flip()
    turns: int = 0  # Sixths of a turn, for hexagons.


class Grid(NamedTuple):
    """Where a layer's cells lie."""

    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"] = "orthogonal"
    origin: Vector = (0, 0)
    stagger_columns: bool = False
    stagger_even: bool = False
    hex_side: int = 0


@dataclass(eq=False)
class Layer(FlatEntity, noun="flat_layer"):
    """An unbounded grid of cells, and a plane for sprites."""

    _tuples = {"blocking": Blocking, "grid": Grid}

    name: str = ""
    order: int = 0
    cell_size: Sequence[int] = (16, 16)
    draw_order: Literal["right_down", "right_up", "left_down", "left_up", "by_y"] = "right_down"
    offset: Vector = (0, 0)
    parallax: Vector = (1, 1)
    parallax_origin: Vector = (0, 0)
    repeat: Vector = (0, 0)
    tint: Rgba = (255, 255, 255, 255)
    visible: bool = True
    lit: bool = True
    mask: int = 1
    casts: Casts = "automatic"
    blocking: Blocking = Blocking()
    grid: Grid = Grid()
    level: str = ""  # The LDtk level that it came from.
    properties: Properties = field(default_factory=dict)

    def cell(self, column: int, row: int) -> Cell:
        scene, cell = self._owner(), header.types["rush_flat_cell"]()
        c.flat_cell_get_with(scene._handle, self._id, *_cell_index(column, row), cell)
        flip = Flip(**from_struct("rush_flat_flip", cell.flip, Flip._fields, scene))
        return Cell(part_of(scene, Tile, cell.tile) if cell.tile else None, flip, cell.turns)

    def set_cell(self, column: int, row: int, tile: Tile | None, flip: Flip = Flip(), turns: int = 0) -> None:
        """None empties the cell. Columns and rows may be negative."""
        scene = self._owner()
        cell = to_struct("rush_flat_cell", {"turns": turns}, scene)
        cell.flip = to_struct("rush_flat_flip", fields_of("flip", flip, Flip), scene)
        cell.tile = handle_of(header.structs["rush_flat_cell"]["tile"], tile, scene)
        c.flat_cell_set_with(scene._handle, self._id, *_cell_index(column, row), cell)

    def cell_at(self, x: float, y: float) -> tuple[int, ...]:
        """The column and row at a point of the world."""
        index = (ctypes.c_int32 * 2)()
        c.flat_cell_at(self._owner()._handle, self._id, scalar("x", "float", x), scalar("y", "float", y), index)
        return tuple(index)

    def cell_center(self, column: int, row: int) -> tuple[float, ...]:
        point = (ctypes.c_float * 2)()
        c.flat_cell_center(self._owner()._handle, self._id, *_cell_index(column, row), point)
        return tuple(point)

    def _owner(self) -> Resource:
        if self._scene is None:
            raise InvalidIdError("a Layer has cells once a scene has added it")
        return self._scene

    # C keeps a layer's properties apart from its descriptor, so they travel beside it.

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        super()._store(desc, without(fields, "properties"), scene)
        desc.beside = to_properties(fields["properties"]) if "properties" in fields else None

    def _send(self, desc: Any, scene: Resource) -> None:
        super()._send(desc, scene)
        if desc.beside is not None:
            c.flat_layer_set_properties(scene._handle, self._id, desc.beside, len(desc.beside))

    def _join(self, scene: Resource) -> Layer:
        properties = self.properties
        super()._join(scene)
        self.properties = properties
        return self

    def _load(self, desc: Any, name: str) -> Any:
        if name == "properties":
            return from_properties(listed(c.flat_layer_property_list, self._owner()._handle, self._id))
        return super()._load(desc, name)


def _cell_index(column: int, row: int) -> tuple[int, int]:
    return scalar("column", "int32_t", column), scalar("row", "int32_t", row)


@dataclass(eq=False)
class Sprite(FlatEntity, noun="flat_sprite"):
    _tuples = {"flip": Flip, "blocking": Blocking}

    tile: Tile
    layer: Layer | None = None  # With none, it is in front of every layer.
    position: Vector = (0, 0)  # Where its pivot is.
    pivot: Vector = (0, 0)  # In texels from its top left.
    scale: Vector = (1, 1)
    rotation: float = 0
    flip: Flip = Flip()
    tint: Rgba = (255, 255, 255, 255)
    order: int = 0
    visible: bool = True
    animation_start: float = 0
    upright: bool = False  # It stands on its pivot, and sorts by it.
    footprint: Vector = (0, 0)
    casts: Casts = "automatic"
    blocking: Blocking = Blocking()

"""What a map's file says beside its art and its lights."""
from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, Iterable

from ._entity import field_names, part_of
from ._flat_art import Layer, Sprite, Tile
from ._flat_light import Light, Occluder, Outline
from ._flat_values import Properties, from_properties, from_struct, load_points
from ._native import PathLike, Resource, c, encoded, header, listed, sized
from ._values import from_c


@dataclass(frozen=True)
class MapObject:
    """An object of a Tiled map, or an entity of an LDtk project, as the file has it."""

    id: str
    name: str
    type: str  # Its class in Tiled; its entity's name in LDtk.
    layer: Layer | None
    position: tuple[float, float]
    size: tuple[float, float]
    rotation: float
    outline: Outline  # In the world. A point has none.
    properties: Properties
    sprite: Sprite | None  # What was made of it, if anything.
    light: Light | None
    occluder: Occluder | None


@dataclass(frozen=True)
class Tileset:
    name: str
    tiles: dict[int, Tile]  # By their numbers in the editor.


@dataclass(frozen=True)
class LevelInfo:
    """A level of an LDtk project."""

    name: str
    id: str
    world: str
    position: tuple[float, float]
    size: tuple[int, int]
    depth: int


def objects_of(scene: Resource) -> list[MapObject]:
    objects, desc = [], sized("flat_map_object_desc")
    plain = field_names(MapObject) - {"outline", "properties"}
    for index in range(len(listed(c.flat_map_object_list, scene._handle))):
        c.flat_map_object_get(scene._handle, index, desc)
        properties = from_properties(listed(c.flat_map_object_property_list, scene._handle, index))
        objects.append(MapObject(outline=Outline(load_points(desc.outline), desc.outline.closed), properties=properties,
                                 **from_struct("rush_flat_map_object_desc", desc, plain, scene)))
    return objects


def tilesets_of(scene: Resource) -> list[Tileset]:
    return [Tileset(name.decode(errors="replace"), {item.number: part_of(scene, Tile, item.tile)
                                                    for item in listed(c.flat_tileset_tile_list, scene._handle, index)})
            for index, name in enumerate(listed(c.flat_tileset_list, scene._handle))]


def levels_from(items: Iterable[Any]) -> list[LevelInfo]:
    slots = header.structs["rush_flat_level"]
    return [LevelInfo(**{name: from_c(slot, getattr(item, name)) for name, slot in slots.items()}) for item in items]


def list_levels(path: PathLike) -> list[LevelInfo]:
    """The levels of an LDtk project, without loading them."""
    return levels_from(listed(c.flat_file_level_list, encoded(path)))


def is_level(path: PathLike) -> bool:
    """Whether the file is one for a 2D Scene."""
    answer = ctypes.c_bool()
    c.flat_is_level(encoded(path), answer)
    return answer.value

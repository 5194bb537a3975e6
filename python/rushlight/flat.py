"""2D sprites and tile maps, lit. Lengths are pixels, y runs down, and angles are radians.

    scene = rushlight.flat.Scene("level.tmx")
    torch = scene.add(rushlight.flat.Light(position=(40, 80), color=(1, 0.6, 0.3)))
    picture = scene.render((480, 270))
"""
from ._flat_art import Cell, Flip, Grid, Layer, Sheet, Sprite, Tile
from ._flat_light import Blocking, Light, Look, Occluder, Outline
from ._flat_map import LevelInfo, MapObject, Tileset, is_level, list_levels
from ._flat_scene import Scene, Stats, View, list_buffers

__all__ = ["Blocking", "Cell", "Flip", "Grid", "Layer", "LevelInfo", "Light", "Look", "MapObject", "Occluder",
           "Outline", "Scene", "Sheet", "Sprite", "Stats", "Tile", "Tileset", "View", "is_level", "list_buffers",
           "list_levels"]

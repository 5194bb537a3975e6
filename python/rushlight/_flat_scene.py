"""The 2D scene, and rendering it."""
from __future__ import annotations

import ctypes
import itertools
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Sequence

import numpy as np
import numpy.typing as npt

from ._entity import Part, field_names, part_of, store
from ._flat_art import Layer, Sheet, Sprite, Tile
from ._flat_light import EVERY_MASK, Light, Look, Occluder
from ._flat_map import LevelInfo, MapObject, Tileset, levels_from, objects_of, tilesets_of
from ._flat_values import Properties, from_properties, from_struct, to_struct, with_alpha
from ._native import PathLike, Resource, c, encoded, header, listed, load_options, made, sized
from ._values import Array, Vector, as_array, view_of
from .errors import InvalidArgumentError
from .scene import Settings, SettingValue

Picture = npt.NDArray[np.uint8]
Size = tuple[int, int]


class View(NamedTuple):
    size: Size
    position: tuple[float, float]  # The top left corner.


@dataclass(frozen=True)
class Stats:
    """Where the last frame's time went. The passes add up the time of every thread."""

    frame_ms: float
    compose_ms: float
    light_ms: float
    bounce_ms: float
    finish_ms: float
    lights: int
    edges: int
    rows_composed: int


def list_buffers() -> list[str]:
    """The names that Scene.buffer takes."""
    return [name.decode() for name in itertools.takewhile(bool, map(c.flat_buffer_name, itertools.count()))]


def _in_rows(array: Array) -> bool:
    """Whether C can take it as it lies."""
    item = array.itemsize
    return array.strides[1:] == (4 * item, item) and array.strides[0] >= 4 * item * array.shape[1]


def _pixels(array: Array, bgra: bool) -> Any:
    """It keeps the array alive only while it is not stored in another struct."""
    pixels = header.types["rush_pixels"](array.ctypes.data, array.shape[1::-1], array.strides[0], bgra)
    pixels.array = array
    return pixels


def _source(name: str, given: npt.ArrayLike | None, bgra: bool) -> Any:
    if given is None:
        return header.types["rush_pixels"]()
    array = as_array(name, given)
    if array.ndim != 3:
        raise InvalidArgumentError(f"{name}: must have shape (height, width, 3 or 4), got {array.shape}")
    as_it_is = array.dtype == np.uint8 and array.shape[2] == 4 and _in_rows(array)
    return _pixels(array if as_it_is else with_alpha(name, array), bgra)


def _size_of(size: Size | None, *sources: Any) -> Sequence[int] | None:
    own = next((list(source.size) for source in sources if source.data), None)
    return own if size is None else size


def _target(out: Array | None, size: Sequence[int], dtype: type) -> Array:
    shape = (size[1], size[0], 4)
    if out is None:
        return np.empty(shape, dtype)
    if not (isinstance(out, np.ndarray) and out.shape == shape and out.dtype == np.dtype(dtype) and out.flags.writeable
            and out.flags.aligned and _in_rows(out)):
        raise InvalidArgumentError(f"out: must be a writable {dtype.__name__} array of shape {shape}, in rows")
    return out


class Scene(Resource):
    """A 2D scene with its renderer. Anything in it can be added, changed or removed between two frames.

    The methods that render take a view. `size` is in pixels of art, `position` is the top left corner, and `time` is
    in seconds. With no size and no position it is the file's own view, or the whole map with no `parallax`.
    """

    def __init__(self, path: PathLike | None = None, *, level: str = "", confined: bool = False,
                 allow: PathLike | Sequence[PathLike] = ()) -> None:
        """Empty; or from a Tiled map, an LDtk project or one `level` of it, a 2D scene file, or "demo:dungeon"."""
        if path is None:
            if level:
                raise InvalidArgumentError(f"level: {level!r} needs the path of its project")
            handle = made(c.flat_scene_create)
        else:
            handle = made(c.flat_scene_load_level, encoded(path), load_options(confined, allow), encoded(level))
        self._own(handle, c.flat_scene_destroy)
        self._source = None if path is None else encoded(os.path.abspath(path) if self.files else path)
        self._level = level
        self._renderer = Resource()
        self._renderer._own(made(c.flat_renderer_create), c.flat_renderer_destroy)
        self._image_lock = threading.Lock()  # The renderer keeps only its last image.

    def __enter__(self) -> Scene:
        return self

    def add(self, part: Part) -> Part:
        """Adds it, and whatever it refers to that no scene has yet. From now on, setting a field edits the scene."""
        if not issubclass(type(part), (Sheet, Tile, Layer, Sprite, Light, Occluder)):
            raise InvalidArgumentError(f"a 2D scene cannot add {part!r}")
        return part._join(self)

    def remove(self, part: Sheet | Tile | Layer | Sprite | Light | Occluder) -> None:
        """A layer takes its cells and sprites with it. What something still uses is an InUseError."""
        getattr(c, part._noun + "_remove")(self._handle, part._id_in(self))

    def load_sheet(self, path: PathLike, *, green_down: bool = False, red_left: bool = False,
                   bevel: float = 0) -> Sheet:
        """Reads an image, with `name_n` or `name_normal` and `name_emission` if they lie beside it."""
        desc = self._sized("flat_sheet_desc", green_down=green_down, red_left=red_left, bevel=bevel)
        return part_of(self, Sheet, made(c.flat_sheet_load_with, self._handle, encoded(path), desc))

    def find_layer(self, name: str) -> Layer:
        """By its name, or as "LEVEL/NAME" where several levels have one."""
        return part_of(self, Layer, made(c.flat_layer_find, self._handle, encoded(name)))

    @property
    def sheets(self) -> list[Sheet]:
        return self._list(Sheet)

    @property
    def tiles(self) -> list[Tile]:
        return self._list(Tile)

    @property
    def layers(self) -> list[Layer]:
        """From back to front."""
        return self._list(Layer)

    @property
    def sprites(self) -> list[Sprite]:
        return self._list(Sprite)

    @property
    def lights(self) -> list[Light]:
        return self._list(Light)

    @property
    def occluders(self) -> list[Occluder]:
        return self._list(Occluder)

    @property
    def look(self) -> Look:
        """Assign to its fields, or assign a whole Look."""
        return part_of(self, Look, 0)

    @look.setter
    def look(self, look: Look) -> None:
        if not isinstance(look, Look):
            raise InvalidArgumentError(f"look: must be a Look, got {look!r}")
        self.look.update(**{name: getattr(look, name) for name in field_names(Look)})

    @property
    def settings(self) -> Settings:
        """The look as text, by the keys of the command line."""
        return Settings(self, "flat_setting")

    def set(self, key: str, value: SettingValue) -> None:
        """Changes a setting, such as `ambient`."""
        self.settings[key] = value

    def light_at(self, x: float, y: float, *, mask: int = EVERY_MASK, ignoring: Sprite | None = None,
                 time: float = 0) -> tuple[float, ...]:
        """The light on flat ground there, in linear RGB. The shadow of `ignoring` does not count."""
        if isinstance(ignoring, Sprite):
            ignoring._id_in(self)
        color = (ctypes.c_float * 3)()
        probe = self._sized("flat_probe", position=(x, y), mask=mask, ignoring=ignoring, time=time)
        c.flat_light_at_probe(self._handle, probe, color)
        return tuple(color)

    # What its file said.

    @property
    def objects(self) -> list[MapObject]:
        return objects_of(self)

    @property
    def tilesets(self) -> list[Tileset]:
        return tilesets_of(self)

    @property
    def levels(self) -> list[LevelInfo]:
        """Those of an LDtk project that were loaded."""
        return levels_from(listed(c.flat_level_list, self._handle))

    @property
    def properties(self) -> Properties:
        return from_properties(listed(c.flat_map_property_list, self._handle))

    @property
    def files(self) -> list[Path]:
        """Its own, and all that it names."""
        return [Path(os.fsdecode(path)) for path in listed(c.flat_file_list, self._handle)]

    @property
    def view(self) -> View:
        """The file's own, or else the whole map."""
        return View(**from_struct("rush_flat_view", self._view(None, None, 0, None, 0), View._fields, self))

    def animate(self, seconds: float) -> None:
        """Puts a demo's creatures and lights where they are at that time."""
        c.flat_scene_animate(self._handle, seconds)

    def save_lighting(self, path: PathLike) -> None:
        """Writes a 2D scene file that is the scene's own file with the lights and settings as they are now."""
        if self._source is None:
            raise InvalidArgumentError("only a scene that came from a file can save its lighting")
        c.flat_lighting_save(self._handle, self._source, encoded(path), encoded(self._level))

    # Rendering.

    def render(self, size: Size | None = None, *, position: Vector | None = None, time: float = 0,
               parallax: bool | None = None, threads: int = 0, out: Picture | None = None,
               bgra: bool = False) -> Picture:
        """(height, width, 4) sRGB, `upscale` times as large as the view. With `out`, it draws into that."""
        view = self._view(size, position, time, parallax, threads)
        picture = _target(out, self._output_size(view), np.uint8)
        c.flat_render(self._renderer._handle, self._handle, view, _pixels(picture, bgra))
        return picture

    def relight(self, color: npt.ArrayLike | None = None, normal: npt.ArrayLike | None = None, *,
                size: Size | None = None, position: Vector | None = None, time: float = 0,
                parallax: bool | None = None, threads: int = 0, green_down: bool = False, red_left: bool = False,
                out: Picture | None = None, bgra: bool = False) -> Picture:
        """Lights a frame that the game drew itself, whose size is the view's. With no `color`, all is white."""
        sources = _source("color", color, bgra), _source("normal", normal, bgra)
        view = self._view(_size_of(size, *sources), position, time, parallax, threads)
        surfaces = self._sized("flat_surfaces", green_down=green_down, red_left=red_left)
        surfaces.color, surfaces.normal = sources
        picture = _target(out, self._output_size(view), np.uint8)
        c.flat_relight_with(self._renderer._handle, self._handle, view, surfaces, _pixels(picture, bgra))
        return picture

    def light_map(self, size: Size | None = None, *, position: Vector | None = None, time: float = 0,
                  parallax: bool | None = None, threads: int = 0, normal: npt.ArrayLike | None = None,
                  green_down: bool = False, red_left: bool = False,
                  out: npt.NDArray[np.float32] | None = None) -> npt.NDArray[np.float32]:
        """(height, width, 4): linear light that goes above 1, to multiply into a frame."""
        source = _source("normal", normal, False)
        view = self._view(_size_of(size, source), position, time, parallax, threads)
        self._output_size(view)  # It checks the size.
        surfaces = self._sized("flat_surfaces", green_down=green_down, red_left=red_left)
        surfaces.normal = source
        light = _target(out, view.size, np.float32)
        data = light.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
        target = header.types["rush_flat_linear_pixels"](data, view.size, light.strides[0])
        c.flat_light_map(self._renderer._handle, self._handle, view, surfaces, target)
        return light

    def buffer(self, name: str, size: Size | None = None, *, position: Vector | None = None, time: float = 0,
               parallax: bool | None = None, threads: int = 0, colored: bool = False) -> Array:
        """(height, width, 4): one of list_buffers(), with its real values, or `colored` for looking at."""
        view, image = self._view(size, position, time, parallax, threads), header.types["rush_image"]()
        render = c.flat_render_picture if colored else c.flat_render_image
        with self._image_lock:
            render(self._renderer._handle, self._handle, view, encoded(name), image)
            return view_of(image).copy()

    @property
    def stats(self) -> Stats:
        desc = sized("flat_stats")
        c.flat_renderer_stats(self._renderer._handle, desc)
        return Stats(**from_struct("rush_flat_stats", desc, field_names(Stats), self))

    def _view(self, size: Sequence[int] | None, position: Vector | None, time: float, parallax: bool | None,
              threads: int) -> Any:
        view = sized("flat_view")
        c.flat_scene_view(self._handle, view)
        view.parallax |= size is not None or position is not None
        given = {"size": size, "position": position, "time": time, "parallax": parallax, "threads": threads}
        fields = {name: value for name, value in given.items() if value is not None}
        store(view, header.structs["rush_flat_view"], fields, self)
        return view

    def _output_size(self, view: Any) -> list[int]:
        size = (ctypes.c_int32 * 2)()
        c.flat_output_size(self._handle, view, size)
        return list(size)

    def _sized(self, struct: str, **fields: object) -> Any:
        return to_struct("rush_" + struct, {"struct_size": sized(struct).struct_size, **fields}, self)

    def _list(self, cls: type[Part]) -> list[Part]:
        return [part_of(self, cls, handle) for handle in listed(getattr(c, cls._noun + "_list"), self._handle)]

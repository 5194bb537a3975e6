"""What a renderer gives back, and writing it to files."""
from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

import numpy as np
import numpy.typing as npt

from ._native import PathLike, Resource, c, encoded, header, sized
from ._values import Array, from_c, to_image, view_of
from .errors import InvalidArgumentError


def write_image(path: PathLike, image: Array) -> None:
    """Writes uint8 as .png or .jpg, and floats or uint32 as .exr or .pfm. The file appears whole or not at all."""
    c.write_image(encoded(path), to_image("image", image))


def write_depth_png(path: PathLike, metres: Array, scale: float = 1000) -> None:
    """Writes depth as a 16-bit grey .png, as depth cameras do, with `scale` units to a metre.

    0 means no reading: background, or, with a warning, what is beyond 65,535 units.
    """
    c.write_depth_png(encoded(path), to_image("metres", metres), scale)


def png_of(image: Array) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image.png")
        write_image(path, image)
        return path.read_bytes()


@dataclass(frozen=True)
class FrameStats:
    device: str
    cpu_ms: float
    gpu_ms: float
    gpu_bytes: int
    shadow_faces_static: int
    shadow_faces_dynamic: int
    exposure: float = 0  # An EV100, as the `exposure` setting takes it.
    resolution_scale: float = 1


def stats_from(get: Any, handle: int) -> FrameStats:
    desc = sized("frame_stats")
    get(handle, desc)
    slots = header.structs["rush_frame_stats"]
    return FrameStats(**{name: from_c(slots[name], getattr(desc, name)) for name in FrameStats.__annotations__})


class Buffers:
    """The buffers that were asked for, by name. The shapes are those of one view."""

    buffers: tuple[str, ...]

    def __getitem__(self, buffer: str) -> Array:
        raise NotImplementedError

    def _check_kept(self, buffer: str) -> None:
        if buffer not in self.buffers:
            raise InvalidArgumentError(f"the frame did not keep {buffer!r}; name it in buffers=")

    @property
    def picture(self) -> npt.NDArray[np.uint8]:
        """(height, width, 4): the finished sRGB picture, with straight alpha."""
        return self["picture"]

    @property
    def light(self) -> npt.NDArray[np.float32]:
        """(height, width, 4): cd/m² before exposure, with premultiplied alpha."""
        return self["light"]

    @property
    def depth(self) -> npt.NDArray[np.float32]:
        """(height, width): metres along the view axis; 0 for background."""
        return self["depth"]

    @property
    def normal(self) -> npt.NDArray[np.float32]:
        """(height, width, 3): in world space."""
        return self["normal"]

    @property
    def motion(self) -> npt.NDArray[np.float32]:
        """(height, width, 2): pixels moved in x and y since the last frame. In real time only."""
        return self["motion"]

    @property
    def position(self) -> npt.NDArray[np.float32]:
        """(height, width, 3): in world space; 0 for background."""
        return self["position"]

    @property
    def distance(self) -> npt.NDArray[np.float32]:
        """(height, width): metres along the pixel's ray; 0 for background."""
        return self["distance"]

    @property
    def flow(self) -> npt.NDArray[np.float32]:
        """(height, width, 2): pixels that the point moves in x and y by the next moment."""
        return self["flow"]

    @property
    def occlusion(self) -> npt.NDArray[np.uint32]:
        """(height, width): at the next moment the point is 0 visible, 1 hidden, 2 out of view or 3 gone."""
        return self["occlusion"]

    @property
    def id(self) -> npt.NDArray[np.uint32]:
        """(height, width): Object.id; 0 for background."""
        return self["id"]


class _Pixels(Resource):
    """The C frame, which lives until the Frame and all of its arrays are gone."""


class Frame(Buffers):
    """The buffers that were asked for, as arrays in rows from the top. A notebook shows it as a picture.

    The GPU may still be at work on it, and reading waits: start the next frame first, to overlap the two.
    """

    def __init__(self, handle: int, buffers: Sequence[str]) -> None:
        self._pixels = _Pixels()
        self._pixels._own(handle, c.frame_destroy)
        self.buffers = tuple(buffers)

    def __getitem__(self, buffer: str) -> Array:
        self._check_kept(buffer)
        image = header.types["rush_image"]()
        c.frame_image(self._pixels._handle, encoded(buffer), image)
        return view_of(image, self._pixels)

    def colored(self, buffer: str) -> npt.NDArray[np.uint8]:
        """Any buffer in colours made for looking at."""
        height, width = self[buffer].shape[:2]
        picture = np.empty((height, width, 4), np.uint8)
        target = header.types["rush_pixels"](picture.ctypes.data, (width, height))
        c.frame_copy_picture(self._pixels._handle, encoded(buffer), target, False)
        return picture

    def save(self, path: PathLike, buffer: str = "") -> None:
        """A .png or .jpg gets a picture, by default `picture`; an .exr or .pfm real values, by default `light`.

        It refuses to replace a file that the scene was read from.
        """
        self[buffer or ("light" if Path(path).suffix.lower() in (".exr", ".pfm") else "picture")]  # It must be kept.
        c.frame_save(self._pixels._handle, encoded(path), encoded(buffer))

    @property
    def stats(self) -> FrameStats:
        return stats_from(c.frame_get_stats, self._pixels._handle)

    def _repr_png_(self) -> bytes | None:
        if not self.buffers:
            return None
        return png_of(self.colored("picture" if "picture" in self.buffers else self.buffers[0]))

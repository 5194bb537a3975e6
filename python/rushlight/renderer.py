"""The real-time renderer and the ray tracers."""
from __future__ import annotations

import ctypes
import tempfile
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Literal, Sequence

import numpy as np
import numpy.typing as npt

from ._entity import store
from ._native import PathLike, Resource, c, encoded, header, made, sized
from ._values import Array, choice, from_c, to_image, view_of
from .cameras import CalibratedCamera, Camera
from .errors import InvalidArgumentError
from .scene import Scene

Size = tuple[int, int]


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


class _Pixels(Resource):
    """The C frame, which lives until the Frame and all of its arrays are gone."""


class Frame:
    """The buffers that were asked for, as arrays in rows from the top. A notebook shows it as a picture.

    The GPU may still be at work on it, and reading waits: start the next frame first, to overlap the two.
    """

    def __init__(self, handle: int, buffers: Sequence[str]) -> None:
        self._pixels = _Pixels()
        self._pixels._own(handle, c.frame_destroy)
        self.buffers = tuple(buffers)

    def __getitem__(self, buffer: str) -> Array:
        if buffer not in self.buffers:
            raise InvalidArgumentError(f"the frame did not keep {buffer!r}; name it in buffers=")
        image = header.types["rush_image"]()
        c.frame_image(self._pixels._handle, encoded(buffer), image)
        return view_of(image, self._pixels)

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
        desc = sized("frame_stats")
        c.frame_get_stats(self._pixels._handle, desc)
        slots = header.structs["rush_frame_stats"]
        return FrameStats(**{name: from_c(slots[name], getattr(desc, name)) for name in FrameStats.__annotations__})

    def _repr_png_(self) -> bytes | None:
        if not self.buffers:
            return None
        return png_of(self.colored("picture" if "picture" in self.buffers else self.buffers[0]))


def _aim_at_next(shot: Any, scene: Scene, camera: Camera | None, next_scene: Scene | None,
                 next_camera: Camera | None) -> None:
    if next_scene is not None:
        if not isinstance(next_scene, Scene):
            raise InvalidArgumentError(f"next_scene: must be a Scene, got {next_scene!r}")
        shot.next_scene = next_scene._handle
        if next_camera is None and isinstance(camera, Camera) and camera._scene is not None:
            next_camera = camera
    if next_camera is not None:
        shot.next_camera = ctypes.pointer((next_scene or scene)._describe_camera(next_camera))


class Renderer(Resource):
    """Keeps what it has built for a scene, and updates only what changed. It releases the GIL as it works."""

    def __init__(self, kind: Literal["realtime", "whitted", "path"] = "realtime") -> None:
        self._own(made(c.renderer_create, choice("kind", "rush_renderer_kind", kind)), c.renderer_destroy)
        self._kind = kind

    def __enter__(self) -> Renderer:
        return self

    def render_still(self, scene: Scene, size: Size | None = None, *, camera: Camera | None = None,
                     buffers: Sequence[str] = ("picture",), samples: int | None = None, bounces: int | None = None,
                     seed: int = 0, threads: int = 0, denoise: bool = False,
                     progress: Callable[[float], object] | None = None, view: int = 0,
                     next_scene: Scene | None = None, next_seconds: float | None = None,
                     next_camera: Camera | None = None) -> Frame:
        """The settled picture, whatever was rendered before it.

        With no camera it takes the scene's first, or else frames the scene. `size` is width and height: by default a
        calibrated camera's own, or 1280x720. The options from `samples` to `progress` are for the ray tracers.
        Each `view` is a sequence of its own, with its own motion, history and exposure.

        The next moment is where `flow` leads, and what things move towards while the camera's shutter is open.
        `next_scene` is this scene or a snapshot of it; with none, the scene's clock moves on by `next_seconds`.
        """
        options = {"size": size, "samples": samples, "bounces": bounces, "seed": seed, "threads": threads,
                   "denoise": denoise, "view": view, "next_scene": next_scene, "next_seconds": next_seconds,
                   "next_camera": next_camera}
        return self._render(scene, camera, buffers, options, None, progress)

    def render_frame(self, scene: Scene, size: Size | None = None, *, camera: Camera | None = None,
                     buffers: Sequence[str] = ("picture",), elapsed_seconds: float = 1 / 60,
                     samples: int | None = None, bounces: int | None = None, seed: int = 0, view: int = 0,
                     next_scene: Scene | None = None, next_seconds: float | None = None,
                     next_camera: Camera | None = None) -> Frame:
        """The next frame of a sequence, as a game would show it. Start one, and follow a cut, with render_still()."""
        options = {"size": size, "samples": samples, "bounces": bounces, "seed": seed, "view": view,
                   "next_scene": next_scene, "next_seconds": next_seconds, "next_camera": next_camera}
        return self._render(scene, camera, buffers, options, elapsed_seconds, None)

    def _render(self, scene: Scene, camera: Camera | None, buffers: Sequence[str], options: dict[str, Any],
                elapsed_seconds: float | None, progress: Callable[[float], object] | None) -> Frame:
        if not isinstance(scene, Scene):
            raise InvalidArgumentError(f"scene: must be a Scene, got {scene!r}")
        buffers = [buffers] if isinstance(buffers, str) else buffers
        shot = sized("shot_desc")
        c.shot_defaults(shot)
        _aim_at_next(shot, scene, camera, options.pop("next_scene"), options.pop("next_camera"))
        if options["size"] is None:
            lens = camera or next(iter(scene.cameras), None)
            if isinstance(lens, CalibratedCamera) and tuple(lens.size) != (0, 0):
                options["size"] = lens.size
        given = {name: value for name, value in options.items() if value is not None}
        store(shot, header.structs["rush_shot_desc"], {**given, "buffers": ",".join(buffers)}, scene)
        if camera is not None:
            shot.camera = ctypes.pointer(scene._describe_camera(camera))

        def work() -> Frame:
            if elapsed_seconds is None:
                return Frame(made(c.render_still, self._handle, scene._handle, shot), buffers)
            return Frame(made(c.render_frame, self._handle, scene._handle, shot, elapsed_seconds), buffers)

        return work() if self._kind == "realtime" else self._interruptibly(work, progress)

    def _interruptibly(self, work: Callable[[], Frame], progress: Callable[[float], object] | None) -> Frame:
        """Python handles Ctrl-C only between calls, so a long one runs on another thread."""
        share = ctypes.c_double()
        with futures.ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            try:
                while futures.wait([future], timeout=0.1).not_done:
                    if progress:
                        c.renderer_progress(self._handle, share)
                        progress(share.value)
            finally:
                while not future.done():
                    c.renderer_cancel(self._handle)
                    futures.wait([future], timeout=0.01)
        frame = future.result()
        if progress:
            progress(1.0)
        return frame

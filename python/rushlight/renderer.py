"""The real-time renderer and the ray tracers."""
from __future__ import annotations

import ctypes
from concurrent import futures
from typing import Any, Callable, Iterable, Literal, Sequence, TypeVar

from ._entity import store
from ._native import Resource, c, header, made, sized
from ._values import choice
from .cameras import CalibratedCamera, Camera
from .errors import InvalidArgumentError
from .frame import Frame
from .scene import Scene
from .views import Frames, Poses, Size, View, describe_views

_Made = TypeVar("_Made")


def _own_size(camera: Camera | None) -> Size | None:
    return camera.size if isinstance(camera, CalibratedCamera) and tuple(camera.size) != (0, 0) else None


def _describe_shot(scene: Scene, buffers: Sequence[str], options: dict[str, Any]) -> Any:
    if not isinstance(scene, Scene):
        raise InvalidArgumentError(f"scene: must be a Scene, got {scene!r}")
    shot = sized("shot_desc")
    c.shot_defaults(shot)
    given = {name: value for name, value in options.items() if value is not None}
    if "next_scene" in given:
        if not isinstance(next_scene := given.pop("next_scene"), Scene):
            raise InvalidArgumentError(f"next_scene: must be a Scene, got {next_scene!r}")
        shot.next_scene = next_scene._handle
    store(shot, header.structs["rush_shot_desc"], {**given, "buffers": ",".join(buffers)}, scene)
    return shot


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

    def render_views(self, scene: Scene, size: Size | None, cameras: Iterable[Camera | View] | Poses, *,
                     buffers: Sequence[str] = ("picture",), elapsed_seconds: float | None = None, on_gpu: bool = False,
                     samples: int | None = None, bounces: int | None = None, seed: int = 0, threads: int = 0,
                     denoise: bool = False, progress: Callable[[float], object] | None = None, view: int = 0,
                     next_scene: Scene | None = None, next_seconds: float | None = None) -> Frames:
        """Many cameras at once. Each buffer gains a leading axis, with a place for each.

        They are stills, or with `elapsed_seconds` the next frames of sequences, which are numbered from `view` on.
        With `on_gpu` the buffers stay in the GPU's memory, for the from_dlpack() of PyTorch, JAX or CuPy.
        """
        if not isinstance(cameras, (Iterable, Poses)):
            raise InvalidArgumentError(f"cameras: must be a list of cameras and Views, or Poses, got {cameras!r}")
        buffers = [buffers] if isinstance(buffers, str) else buffers
        shot = _describe_shot(scene, buffers, {
            "size": size, "samples": samples, "bounces": bounces, "seed": seed, "threads": threads, "denoise": denoise,
            "view": view, "next_scene": next_scene, "next_seconds": next_seconds})
        views = describe_views(scene, next_scene, cameras if isinstance(cameras, Poses) else list(cameras),
                               _own_size if size is None else lambda camera: None)
        options = sized("views_options")
        store(options, header.structs["rush_views_options"], {
            "are_frames": elapsed_seconds is not None, "elapsed_seconds": elapsed_seconds or 0, "on_gpu": on_gpu},
            scene)

        def work() -> Frames:
            handle = made(c.render_views, self._handle, scene._handle, shot, views, len(views), options)
            return Frames(handle, buffers, len(views))

        return work() if self._kind == "realtime" else self._interruptibly(work, progress)

    def _render(self, scene: Scene, camera: Camera | None, buffers: Sequence[str], options: dict[str, Any],
                elapsed_seconds: float | None, progress: Callable[[float], object] | None) -> Frame:
        buffers = [buffers] if isinstance(buffers, str) else buffers
        next_camera = options.pop("next_camera")
        if options["size"] is None and isinstance(scene, Scene):
            options["size"] = _own_size(camera or next(iter(scene.cameras), None))
        shot = _describe_shot(scene, buffers, options)
        scene._aim(shot, camera, options["next_scene"], next_camera)

        def work() -> Frame:
            if elapsed_seconds is None:
                return Frame(made(c.render_still, self._handle, scene._handle, shot), buffers)
            return Frame(made(c.render_frame, self._handle, scene._handle, shot, elapsed_seconds), buffers)

        return work() if self._kind == "realtime" else self._interruptibly(work, progress)

    def _interruptibly(self, work: Callable[[], _Made], progress: Callable[[float], object] | None) -> _Made:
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

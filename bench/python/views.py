"""Many views at once: stills a second and their error, a split screen beside one view, and memory over a long run."""
import argparse
import copy
import json
import math
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np

import rushlight as rl

BUFFERS = ["picture", "depth", "id"]
DIRECT = {"indirect": "off", "ao": "off", "reflections": "off"}
# Each has a side in pixels, the views in a batch, and settings.
CASES: dict[str, tuple[int, int, dict[str, str]]] = {
    "128/direct": (128, 1024, DIRECT), "128/direct/aliased": (128, 1024, {**DIRECT, "antialiasing": "none"}),
    "128/no-bounce": (128, 1024, {"indirect": "off"}), "128/bounce": (128, 1024, {}), "512/bounce": (512, 256, {})}


def load(options: argparse.Namespace, settings: dict[str, str]) -> rl.Scene:
    scene = rl.Scene(options.scene)
    scene.settings.update({**settings, **dict(setting.split("=", 1) for setting in options.set)})
    return scene


def scatter_cameras(scene: rl.Scene, box: list[float], count: int) -> list[rl.Camera]:
    """Anywhere in the box and facing any way, but not up against something."""
    random, renderer = np.random.default_rng(1), rl.Renderer()
    cameras: list[rl.Camera] = []
    while len(cameras) < count:
        tried = []
        for _ in range(count):
            eye, turn = random.uniform(box[:3], box[3:]), random.uniform(0, math.tau)
            ahead = (math.cos(turn), random.uniform(-0.3, 0.3), math.sin(turn))
            tried.append(rl.PerspectiveCamera(vertical_fov=math.radians(60)).look_at(eye, eye + ahead))
        depths = renderer.render_views(scene, (16, 16), tried, buffers=["depth"]).depth
        cameras += [camera for camera, depth in zip(tried, depths) if np.median(depth) > 2]
    return cameras[:count]


def make_reader(library: str) -> Callable[[Any], object]:
    """Takes a frame's buffers where they are wanted, and reads them there."""
    if library == "numpy":
        return lambda frame: [frame[name].max() for name in BUFFERS]
    import torch  # type: ignore

    def read(frame: Any) -> object:
        return [torch.from_dlpack(frame[name]).cuda().view(torch.uint8).max().item() for name in BUFFERS]
    return read


def rate(render: Callable[[int], Any], read: Callable[[Any], object], views: int, seconds: float) -> dict[str, float]:
    """Each result is read after the next has been started."""
    for _ in range(2):
        read(render(0))
    start, count, gpu_ms, cpu_ms = time.perf_counter(), 1, 0.0, 0.0
    last = render(0)
    while last is not None:
        following = render(count) if time.perf_counter() - start < seconds else None
        count += following is not None
        read(last)
        gpu_ms, cpu_ms, last = gpu_ms + last.stats.gpu_ms, cpu_ms + last.stats.cpu_ms, following
    return {"views_per_second": round(count * views / (time.perf_counter() - start)),
            "gpu_ms_per_view": round(gpu_ms / count / views, 4), "cpu_ms_per_view": round(cpu_ms / count / views, 4)}


def flip(picture: Any, reference: Any) -> float:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("a.png", "b.png")]
        for path, image in zip(paths, (picture, reference)):
            rl.write_image(path, image)
        return float(json.loads(subprocess.check_output([rl.program(), "compare", *paths, "--json"]))["flip"])


def judge(options: argparse.Namespace, name: str, scene: rl.Scene, cameras: list[rl.Camera]) -> dict[str, float]:
    """The first views of the timed batch, and each of them alone, beside the path tracer at the same exposure."""
    size, renderer = (CASES[name][0],) * 2, rl.Renderer()
    batch = renderer.render_views(scene, size, cameras, buffers=["picture", "light"])
    views = [rl.View(camera, settings={"exposure": exposure})
             for camera, exposure in zip(cameras[:options.judged], batch.exposure)]
    truth = rl.Renderer("path").render_views(scene, size, views, buffers=["picture", "light"], samples=options.samples,
                                             denoise=True)
    alone = renderer.render_views(scene, size, [rl.View(view.camera, settings=view.settings, view=number)
                                                for number, view in enumerate(views)])
    if options.pictures:
        rows = [np.hstack(list(frames.picture[:len(views)])) for frames in (batch, alone, truth)]
        rl.write_image(options.pictures / f"{name.replace('/', '-')}.png", np.vstack(rows))
    errors = [flip(*pair) for pair in zip(batch.picture, truth.picture)]
    shares = [ours[..., :3].mean() / true[..., :3].mean() for ours, true in zip(batch.light, truth.light)]
    return {"flip": round(float(np.mean(errors)), 4), "worst_flip": round(max(errors), 4),
            "light_percent": round(100 * float(np.mean(shares)), 1),
            "flip_alone": round(float(np.mean([flip(*pair) for pair in zip(alone.picture, truth.picture)])), 4)}


def stills(options: argparse.Namespace, name: str) -> dict[str, object]:
    side, count, settings = CASES[name]
    scene, renderer, read = load(options, settings), rl.Renderer(), make_reader(options.to)
    cameras = scatter_cameras(scene, options.box, options.views or count)

    poses = rl.Poses(cameras[0], np.array([camera.position for camera in cameras]),
                     np.array([camera.rotation for camera in cameras]))

    def together(given: list[rl.Camera] | rl.Poses, step: int) -> rl.Frames:
        return renderer.render_views(scene, (side, side), given, buffers=BUFFERS, on_gpu=options.to == "torch")

    def one(step: int) -> rl.Frame:
        return renderer.render_still(scene, (side, side), camera=cameras[step % len(cameras)], buffers=BUFFERS)

    results: dict[str, object] = {"poses": rate(partial(together, poses), read, len(cameras), options.seconds),
                                  "cameras": rate(partial(together, cameras), read, len(cameras), options.seconds),
                                  "one by one": rate(one, read, 1, options.seconds)}
    return {**results, **(judge(options, name, scene, cameras) if options.judged and not settings else {})}


def split_screen(options: argparse.Namespace) -> dict[str, object]:
    """Four players stand round the scene's camera, and each turns and looks another way. Pictures stay on the GPU."""
    scene, (width, height) = load(options, {}), options.screen
    start = scene.cameras[0].world_to_camera()
    middle, ahead = -start[:3, :3].T @ start[:3, 3], start[2, :3]

    def camera_of(player: int, step: int) -> rl.Camera:
        turn = math.atan2(ahead[2], ahead[0]) + player * math.tau / 4 + step / 200
        eye = middle + 0.3 * player * ahead
        return copy.copy(scene.cameras[0]).look_at(eye, eye + (math.cos(turn), ahead[1], math.sin(turn)))

    def play(players: list[int], size: tuple[int, int]) -> Any:
        renderer, frames = rl.Renderer(), []
        for step in range(options.frames):
            scene.time = step / 60
            frames.append(renderer.render_views(scene, size, [camera_of(player, step) for player in players],
                                                buffers=[], elapsed_seconds=1 / 60))
        stats = [frame.stats for frame in frames[len(frames) // 2:]]
        return np.median([(one.gpu_ms, one.cpu_ms, one.gpu_bytes / 2**20) for one in stats], axis=0)

    whole = np.mean([play([player], (width, height)) for player in range(4)], axis=0)
    split = play(list(range(4)), (width // 2, height // 2))
    return {name: dict(zip(("gpu_ms", "cpu_ms", "gpu_mib"), values.round(2).tolist()))
            for name, values in (("one view", whole), ("four views", split), ("ratio", split / whole))}


def memory(options: argparse.Namespace) -> list[dict[str, float]]:
    scene, renderer, read = load(options, DIRECT), rl.Renderer(), make_reader(options.to)
    cameras = scatter_cameras(scene, options.box, options.views or 1000)
    batches, readings = max(options.run // len(cameras), 1), []
    for number in range(1, batches + 1):
        frames = renderer.render_views(scene, (128, 128), cameras, buffers=BUFFERS, on_gpu=options.to == "torch")
        read(frames)
        if number % max(batches // 5, 1) == 0:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            readings.append({"views": number * len(cameras), "cpu_mib": round(resident / 2**20, 1),
                             "gpu_mib": round(frames.stats.gpu_bytes / 2**20, 1)})
    return readings


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", help="with a camera")
    parser.add_argument("--box", type=float, nargs=6, default=[-9, 0.5, -4, 9, 2, 3.5], metavar="X",
                        help="the least and the greatest corner of where cameras stand; by default Sponza's floor")
    parser.add_argument("--case", nargs="+", choices=[*CASES, "split", "memory"], default=[*CASES, "split", "memory"])
    parser.add_argument("--to", choices=["numpy", "torch"], default="numpy", help="torch leaves batches on the GPU")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--views", type=int, help="in a batch")
    parser.add_argument("--seconds", type=float, default=2, help="for each rate")
    parser.add_argument("--judged", type=int, default=12, help="views to compare with the path tracer")
    parser.add_argument("--samples", type=int, default=16384, help="for each pixel of its pictures")
    parser.add_argument("--pictures", type=Path, help="a folder for the judged views: batch, alone and path-traced")
    parser.add_argument("--screen", type=int, nargs=2, default=(1920, 1080), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--frames", type=int, default=100, help="of the split screen")
    parser.add_argument("--run", type=int, default=100_000, help="views over which to watch memory")
    return parser.parse_args()


def main() -> None:
    options = parse()
    for name in options.case:
        result = split_screen(options) if name == "split" else memory(options) if name == "memory" else \
            stills(options, name)
        print(json.dumps({name: result}), flush=True)


if __name__ == "__main__":
    main()

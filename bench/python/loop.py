"""How fast a Python loop gets colour and depth back while the camera and lights move, and whether memory stays flat."""
import argparse
import json
import math
import os
import time
from pathlib import Path
from typing import Callable

import numpy as np

import rushlight as rl

BUFFERS = ["picture", "depth"]


class Walk:
    """A camera at eye height that looks along the scene, and lamps that circle through it."""

    def __init__(self, scene: rl.Scene, lamps: int) -> None:
        self.scene = scene
        low, high = np.array(scene.bounds())
        self.x, _, self.z = ((low + high) / 2).tolist()
        self.reach, self.floor = float(high[0] - low[0]) / 4, max(float(low[1]), 0)
        self.camera = scene.add(rl.PerspectiveCamera(vertical_fov=math.radians(60)))
        self.lamps = [scene.add(rl.PointLight(intensity=20, range=8)) for _ in range(lamps)]

    def go_to(self, step: int) -> None:
        eye = (self.x - self.reach * math.cos(step / 200), self.floor + 1.7, self.z)
        self.camera.look_at(eye, (self.x + 2 * self.reach, self.floor + 2.2, self.z))
        for number, lamp in enumerate(self.lamps):
            angle = step / 50 + 2 * math.pi * number / len(self.lamps)
            lamp.position = (self.x + self.reach * math.cos(angle), self.floor + 2.5, self.z + math.sin(angle))


def rate(render: Callable[[int], rl.Frame], seconds: float, overlap: bool) -> dict[str, float]:
    """Each frame's arrays are read: at once, or after the next frame has been started."""
    last = render(0)
    last.depth
    start, count, gpu_ms = time.perf_counter(), 0, 0.0
    while time.perf_counter() - start < seconds:
        count += 1
        frame = render(count)
        read, last = last if overlap else frame, frame
        read.picture, read.depth
        gpu_ms += read.stats.gpu_ms
    last.depth
    return {"per_second": round(count / (time.perf_counter() - start), 1), "gpu_ms": round(gpu_ms / count, 3)}


def memory(rounds: int) -> list[dict[str, float]]:
    """Each round adds a mesh, a texture and a light, renders them, and removes them."""
    scene, renderer, random = rl.Scene(), rl.Renderer(), np.random.default_rng(1)
    readings = []
    for number in range(1, rounds + 1):
        mesh = rl.Mesh(random.random((3 * random.integers(1, 300), 3)))
        texture = rl.Texture(random.random((random.integers(1, 64), 64)))
        material = rl.Material(base_color_map=texture)
        parts = [scene.add(rl.Object(mesh, material)), scene.add(rl.PointLight(position=(0, 2, 2)))]
        gpu_bytes = renderer.render_frame(scene, (16, 16)).stats.gpu_bytes
        for part in (*parts, material, mesh, texture):
            scene.remove(part)
        if number % max(rounds // 5, 1) == 0:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            readings.append({"round": number, "cpu_mib": round(resident / 2**20, 1), "gpu_bytes": gpu_bytes})
    return readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", default="demo:cornell")
    parser.add_argument("--extra", default=Path(__file__).parents[2] / "tests/formats/samples/features.glb",
                        help="the model to load anew every ten stills")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--lamps", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=2, help="for each rate; 0 skips them")
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--picture", help="where to save a still, to check it")
    options = parser.parse_args()

    walk, renderer, size = Walk(rl.Scene(options.scene), options.lamps), rl.Renderer(), (options.size, options.size)
    walk.scene.settings.update(dict(setting.split("=", 1) for setting in options.set))
    loaded: list[tuple[rl.Object, rl.Model]] = []

    def frame(step: int) -> rl.Frame:
        walk.go_to(step)
        return renderer.render_frame(walk.scene, size, camera=walk.camera, buffers=BUFFERS)

    def still(step: int) -> rl.Frame:
        walk.go_to(37 * step)
        return renderer.render_still(walk.scene, size, camera=walk.camera, buffers=BUFFERS)

    def still_with_new_models(step: int) -> rl.Frame:
        if step % 10 == 0:
            for part in loaded.pop() if loaded else ():
                walk.scene.remove(part)
            model = walk.scene.load_model(options.extra)
            loaded.append((walk.scene.place(model, position=(walk.x + walk.reach, walk.floor + 1, walk.z)), model))
        return still(step)

    first = still(0)
    if options.picture:
        first.save(options.picture)
    results: dict[str, object] = {"device": first.stats.device}
    for render in (frame, still, still_with_new_models) if options.seconds else ():
        results[render.__name__] = {"overlapped": rate(render, options.seconds, True),
                                    "read at once": rate(render, options.seconds, False)}
    results["memory"] = memory(options.rounds)
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()

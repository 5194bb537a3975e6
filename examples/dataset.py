"""Makes a data set: a model, or a few shapes, from random sides under random lights, with labels for each picture."""
import argparse
import json
from pathlib import Path

import numpy as np

import rushlight as rl


def shapes() -> rl.Scene:
    scene = rl.Scene()
    for place, shape in enumerate([rl.Box(), rl.Sphere(), rl.Torus()]):
        material = rl.Material(base_color=0.1 + 0.6 * np.eye(3)[place])
        scene.add(rl.Object(shape, material, position=(1.4 * place, 0, 0), id=place + 1))
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--size", type=int, default=512)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    scene = rl.Scene(options.model) if options.model else shapes()
    low, high = np.array(scene.bounds())
    middle, reach = (low + high) / 2, float(np.linalg.norm(high - low))
    camera = scene.add(rl.PerspectiveCamera(near_plane=reach / 100))
    suns = [scene.add(rl.DirectionalLight(angular_diameter=0.1)) for _ in range(3)]
    renderer, random = rl.Renderer(), np.random.default_rng(1)

    def from_above() -> list[float]:
        x, y, z = random.normal(size=3)
        return [float(part / np.linalg.norm([x, y, z])) for part in (x, abs(y), z)]

    for number in range(options.count):
        camera.look_at(middle + 1.2 * reach * np.array(from_above()), middle)
        for sun in suns:
            sun.direction = -np.array(from_above())
            sun.color, sun.intensity = random.uniform(0.5, 1, 3), random.uniform(0, 3)
        scene.settings["environment.color"] = random.uniform(0.05, 0.2, 3)

        frame = renderer.render_still(scene, (options.size, options.size), camera=camera,
                                      buffers=["picture", "depth", "normal", "id"])
        stem = options.folder / f"{number:05}"
        frame.save(stem.with_suffix(".png"))
        np.savez_compressed(stem, depth=frame.depth, normal=frame.normal, id=frame.id)
        stem.with_suffix(".json").write_text(json.dumps(
            {"position": camera.position, "rotation": camera.rotation, "vertical_fov": camera.vertical_fov}))


if __name__ == "__main__":
    main()

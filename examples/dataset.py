"""Makes a data set from a folder of models: seeded pictures, with depth, and COCO masks and boxes."""
import argparse
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

import rushlight as rl

FLOOR_ID = 255  # The models are numbered from 1, and the sky is 0.


def from_above(random: np.random.Generator) -> npt.NDArray[np.float64]:
    turn, rise = random.uniform(0, math.tau), random.uniform(0.25, 1.1)
    return np.array([math.cos(turn) * math.cos(rise), math.sin(rise), math.sin(turn) * math.cos(rise)])


def arrange(scene: rl.Scene, models: list[rl.Model], random: np.random.Generator) -> list[rl.Object]:
    """Stands a copy of each model on its own square metre of the floor, whatever its size and origin."""
    side = math.ceil(math.sqrt(len(models)))
    copies = []
    for number, (model, square) in enumerate(zip(models, random.permutation(side * side)), 1):
        half_turn = random.uniform(0, math.pi)
        copy = scene.place(model, rotation=(0, math.sin(half_turn), 0, math.cos(half_turn)), id=number)
        if bounds := copy.bounds():
            low, high = np.array(bounds)
            scale = random.uniform(0.7, 1) / (high - low).max()
            foot = (low + high) / 2 * (1, 0, 1) + low * (0, 1, 0)
            x, z = np.array(divmod(square, side)) - (side - 1) / 2
            copy.update(scale=[scale] * 3, position=(x, 0, z) - scale * foot)
        copies.append(copy)
    return copies


def coco_shape(mask: npt.NDArray[np.bool_]) -> dict[str, Any]:
    """COCO counts the runs down each column, and starts with a run of zeros."""
    changes = np.flatnonzero(np.diff(mask.ravel(order="F"), prepend=False))
    ys, xs = np.nonzero(mask)
    return {"segmentation": {"size": mask.shape, "counts": np.diff(changes, prepend=0, append=mask.size).tolist()},
            "bbox": [int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1],
            "area": len(xs), "iscrowd": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("models", type=Path, help="a folder; each model in it or below it is a category")
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--scenes", type=int, default=20, help="how many arrangements")
    parser.add_argument("--objects", type=int, default=4, choices=range(1, FLOOR_ID), metavar="N", help="in each")
    parser.add_argument("--views", type=int, default=16, help="pictures of each")
    parser.add_argument("--size", type=int, nargs=2, default=(640, 480), metavar=("WIDTH", "HEIGHT"), help="pixels")
    parser.add_argument("--seed", type=int, default=0, help="the same one gives the same data set")
    options = parser.parse_args()
    paths = sorted(path for path in options.models.rglob("*")
                   if path.suffix.lower() in (".glb", ".gltf", ".obj", ".ply"))
    if not paths:
        parser.error(f"{options.models} has no models")
    for folder in "images", "depth", "id":
        (options.output / folder).mkdir(parents=True, exist_ok=True)

    scene, renderer = rl.Scene(), rl.Renderer()
    floor, sun = rl.Material(roughness=0.8), scene.add(rl.DirectionalLight(angular_diameter=0.05))
    scene.add(rl.Object(rl.Quad((40, 40)), floor, id=FLOOR_ID))
    reach = 1.5 * math.ceil(math.sqrt(options.objects))
    width, height = options.size
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []

    for arrangement in range(options.scenes):
        random = np.random.default_rng([options.seed, arrangement])
        chosen = random.integers(len(paths), size=options.objects).tolist()
        loaded = {index: scene.load_model(paths[index]) for index in chosen}
        copies = arrange(scene, [loaded[index] for index in chosen], random)
        boxes = [copy.bounds() for copy in copies]
        floor.base_color = random.uniform(0.1, 0.6, 3)
        sun.update(direction=-from_above(random), color=random.uniform(0.7, 1, 3), intensity=random.uniform(1, 5))
        scene.settings["environment.color"] = random.uniform(0.2, 0.4, 3)
        cameras = [rl.PerspectiveCamera().look_at(reach * random.uniform(0.8, 1.2) * from_above(random), (0, 0.3, 0))
                   for _ in range(options.views)]

        frame = renderer.render_views(scene, (width, height), cameras, buffers=["picture", "depth", "id"])

        for camera, picture, depth, ids in zip(cameras, frame.picture, frame.depth, frame.id):
            image_id = len(images) + 1
            name = f"{image_id:06}.png"
            rl.write_image(options.output / "images" / name, picture[..., :3])
            rl.write_depth_png(options.output / "depth" / name, depth)
            rl.write_image(options.output / "id" / name, ids.astype(np.uint8))
            pose = {"position": camera.position, "rotation": camera.rotation, "vertical_fov": camera.vertical_fov}
            images.append({"id": image_id, "file_name": name, "width": width, "height": height, "camera": pose})
            for number, (index, box) in enumerate(zip(chosen, boxes), 1):
                if (mask := ids == number).any():
                    annotations.append({"id": len(annotations) + 1, "image_id": image_id, "category_id": index + 1,
                                        "object_id": number, "bounds": box, **coco_shape(mask)})
        for part in [*copies, *loaded.values()]:
            scene.remove(part)

    categories = [{"id": number, "name": path.relative_to(options.models).with_suffix("").as_posix()}
                  for number, path in enumerate(paths, 1)]
    (options.output / "annotations.json").write_text(json.dumps(
        {"info": {"seed": options.seed}, "categories": categories, "images": images, "annotations": annotations}))


if __name__ == "__main__":
    main()

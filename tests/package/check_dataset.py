"""Reads what examples/dataset.py wrote with pycocotools and Pillow. scripts/check-dataset runs it."""
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools import mask as rle
from pycocotools.coco import COCO

FLOOR_ID = 255


def world_points(camera, millimetres):
    height, width = millimetres.shape
    focal = height / 2 / np.tan(camera["vertical_fov"] / 2)
    y, x = np.mgrid[:height, :width] + 0.5
    seen = np.dstack([(x - width / 2) / focal, (height / 2 - y) / focal, -np.ones_like(x)])
    seen *= millimetres[..., None] / 1000
    *axis, w = camera["rotation"]
    return camera["position"] + seen + 2 * np.cross(axis, np.cross(axis, seen) + w * seen)


folder = Path(sys.argv[1])
coco = COCO(folder / "annotations.json")
assert coco.anns
for image in coco.imgs.values():
    picture, depth, ids = (np.asarray(Image.open(folder / part / image["file_name"]))
                           for part in ("images", "depth", "id"))
    assert picture.shape == (image["height"], image["width"], 3)
    assert np.array_equal(depth == 0, ids == 0)
    points = world_points(image["camera"], depth)
    assert np.all(abs(points[ids == FLOOR_ID][:, 1]) < 0.001)
    painted = np.where(ids == FLOOR_ID, ids, 0)
    for annotation in coco.imgToAnns[image["id"]]:
        assert annotation["category_id"] in coco.cats
        mask = coco.annToMask(annotation)
        painted += mask * annotation["object_id"]
        assert annotation["bbox"] == rle.toBbox(coco.annToRLE(annotation)).tolist()
        assert annotation["area"] == rle.area(coco.annToRLE(annotation))
        low, high = np.array(annotation["bounds"])
        assert np.all((points[mask == 1] > low - 0.001) & (points[mask == 1] < high + 0.001))
    assert np.array_equal(painted, ids), image["file_name"]
print(f"{len(coco.anns)} masks in {len(coco.imgs)} pictures equal their ids, and lie in their boxes.")

"""Small input files, and reading what comes out."""
import json
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def png(*color):
    """One texel."""
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", 1, 1, 8, 2, 0, 0, 0))
            + chunk(b"IDAT" + zlib.compress(bytes([0, *color]))) + chunk(b"IEND"))


def write_obj(name, texture, statement="map_Kd"):
    """A square that faces +Z."""
    path = Path(name)
    write(path.with_suffix(".mtl"), f"newmtl m\nKd 1 1 1\n{statement} {texture}\n")
    write(path, f"mtllib {path.stem}.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n")


SQUARE = struct.pack("<20f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, *[0] * 8)


def write_gltf(name, texture, buffer="square.bin"):
    write(Path(name).with_name("square.bin"), SQUARE)
    write(name, json.dumps({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": str(texture)}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
                      {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC2", "count": 4}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": str(buffer), "byteLength": 80}]}))


def write_scene(name, red=0.8, **members):
    write(name, json.dumps({
        "rushlight": 1, "cameras": [{"eye": [0, 1, 3], "target": [0, 0, 0]}], "settings": {"exposure": 1},
        "objects": [{"shape": "box", "material": {"base_color": [red, 0.3, 0.3]}},
                    {"shape": "quad", "size": [9, 9], "position": [0, -0.5, 0]}],
        "lights": [{"type": "point", "position": [1, 2, 2], "intensity": 30, "radius": 0.3}], **members}))


def read_pfm(name):
    """In rows from the top."""
    kind, size, _, data = Path(name).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, 3 if kind == b"PF" else 1)[::-1]


def read_grey_16(name):
    """A 16-bit grey PNG, as ffmpeg decodes it."""
    width, height, bits, kind = struct.unpack_from(">IIBB", Path(name).read_bytes(), 16)
    assert (bits, kind) == (16, 0)
    data = subprocess.check_output(["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "gray16le", "-"])
    return np.frombuffer(data, "<u2").reshape(height, width)

"""Rushlight: lighting for worlds that cannot be baked. Metres and radians; Y is up.

    scene = rushlight.Scene("model.glb")
    lamp = scene.add(rushlight.PointLight(position=(0, 2, 0)))
    frame = rushlight.Renderer().render_still(scene, (512, 512), buffers=["picture", "depth"])
"""
from pathlib import Path

from . import _native, flat
from ._dlpack import GpuArray
from .cameras import (CalibratedCamera, Camera, EquirectangularCamera, MatrixCamera, OrthographicCamera,
                      PerspectiveCamera)
from .effects import Billboards, Decal
from .errors import (DeviceError, Error, FileError, FormatError, InUseError, InvalidArgumentError, InvalidIdError,
                     LimitError, NoDeviceError, OutOfMemoryError, RushlightWarning)
from .frame import Frame, FrameStats, write_depth_png, write_image
from .geometry import Box, Cone, Cylinder, Mesh, Model, Object, Playback, Quad, Shape, Sphere, Torus, facing
from .groups import LightGroup, ObjectGroup
from .lights import DirectionalLight, Fog, Light, PointLight, Profile, RectangleLight, SphereLight, SpotLight, Volume
from .materials import Material, Texture, TextureMap
from .renderer import Renderer
from .scene import Scene, Settings
from .shaders import MaterialShader
from .views import Frames, Poses, View

__version__: str = _native.c.version().decode()

__all__ = [
    "Box", "CalibratedCamera", "Camera", "Cone", "Cylinder", "DeviceError", "DirectionalLight",
    "EquirectangularCamera", "Error", "FileError", "Fog", "FormatError", "Frame", "FrameStats", "Frames", "GpuArray",
    "InUseError", "InvalidArgumentError", "InvalidIdError", "Light", "LightGroup", "LimitError", "Material",
    "MaterialShader", "MatrixCamera", "Mesh", "Model", "NoDeviceError", "Object", "ObjectGroup", "OrthographicCamera",
    "OutOfMemoryError",
    "PerspectiveCamera", "Playback", "PointLight", "Poses", "Profile", "Quad", "RectangleLight", "Renderer",
    "RushlightWarning", "Scene", "Settings", "Shape", "Sphere", "SphereLight", "SpotLight", "Texture", "TextureMap",
    "Torus", "View", "Volume", "facing", "flat", "program", "write_depth_png", "write_image"]
__all__ += ["Billboards", "Decal"]


def program() -> Path:
    """The `rushlight` program that came with the package."""
    return _native.FOLDER / "rushlight"

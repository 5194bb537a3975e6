"""The 3D scene."""
from __future__ import annotations

import ctypes
import itertools
from typing import Any, Iterator, Literal, Mapping, Sequence, Union

from ._entity import Entity, Part, field_names, part_of
from ._native import PathLike, Resource, c, encoded, listed, load_options, made, sized
from ._values import Vector, from_c
from .cameras import Camera, PerspectiveCamera
from .effects import Billboards, Decal
from .errors import InvalidArgumentError
from .geometry import Bounds, Mesh, Model, Object, Shape, bounds_from
from .lights import Light, Profile, Volume
from .materials import Material, Texture
from .shaders import MaterialShader

SettingValue = Union[str, bool, float, Vector, PathLike]


def setting_text(value: SettingValue) -> bytes:
    """As it would be written on the command line."""
    if isinstance(value, bool):
        return b"on" if value else b"off"
    given: Any = value
    parts = given if hasattr(value, "__len__") and not isinstance(value, str) else [given]
    return encoded(",".join(map(str, parts)))


class Settings(Mapping[str, str]):
    """The settings, by their keys. A value is read back as text."""

    def __init__(self, scene: Resource, noun: str = "setting") -> None:
        self._scene = scene
        self._set, self._get, self._key = (getattr(c, f"{noun}_{verb}") for verb in ("set", "get", "key"))

    def __setitem__(self, key: str, value: SettingValue) -> None:
        self._set(self._scene._handle, encoded(key), setting_text(value))

    def update(self, values: Mapping[str, SettingValue]) -> None:
        for key, value in values.items():
            self[key] = value

    def __getitem__(self, key: str) -> str:
        value = ctypes.c_char_p()
        try:
            self._get(self._scene._handle, encoded(key), value)
        except InvalidArgumentError as error:
            raise KeyError(str(error)) from None
        return (value.value or b"").decode(errors="surrogateescape")

    def __iter__(self) -> Iterator[str]:
        return (key.decode() for key in itertools.takewhile(bool, map(self._key, itertools.count())))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class Scene(Resource):
    """What the 3D renderers draw. Anything in it can be added, changed or removed between two frames."""

    _original: Scene | None = None  # Of a snapshot.

    def __init__(self, path: PathLike | None = None, *, confined: bool = False,
                 allow: PathLike | Sequence[PathLike] = (), trust_code: bool = False) -> None:
        """Empty; or from a scene file, a model, or "demo:NAME".

        A model reads only from its own folders, and from those in `allow`. `confined` keeps a scene file to its too,
        and refuses its shaders unless you add `trust_code`.
        """
        options = load_options(confined, allow, trust_code)
        handle = made(c.scene_create) if path is None else made(c.scene_load_with, encoded(path), options)
        self._own(handle, c.scene_destroy)

    def __enter__(self) -> Scene:
        return self

    def snapshot(self) -> Scene:
        """The scene as it stands now, to render later or to give as `next_scene`. It can be read but not edited.

        It shares the scene's meshes and textures, and a renderer takes it for the same scene.
        """
        copy = Scene.__new__(Scene)
        copy._own(made(c.scene_snapshot, self._handle), c.scene_destroy)
        copy._original = self._original or self
        return copy

    def _aim(self, desc: Any, camera: Camera | None, next_scene: Scene | None, next_camera: Camera | None) -> None:
        """Gives a shot or a view its cameras. One of the scene's own moves as the next scene has it."""
        if camera is not None:
            desc.camera = ctypes.pointer(self._describe_camera(camera))
            if next_camera is None and next_scene is not None and camera._scene is not None:
                next_camera = camera
        if next_camera is not None:
            desc.next_camera = ctypes.pointer((next_scene or self)._describe_camera(next_camera))

    def _describe_camera(self, camera: Camera) -> Any:
        """One of the scene's own is taken as this state of the scene has it."""
        if not isinstance(camera, Camera):
            raise InvalidArgumentError(f"camera: must be a Camera, got {camera!r}")
        if camera._scene is None:
            return camera._describe(self._original or self)
        return part_of(self, Camera, camera._id)._describe(self)

    def add(self, part: Part) -> Part:
        """Adds it, and whatever it refers to that no scene has yet. From now on, setting a field edits the scene."""
        if not isinstance(part, Entity) or not field_names(type(part)) or type(part) in (Light, Camera):
            raise InvalidArgumentError(f"a scene cannot add a {type(part).__name__}")
        return part._join(self)

    def remove(self, part: Entity) -> None:
        """An object takes with it all that hangs from it. What something still uses is an InUseError."""
        noun = "mesh" if isinstance(part, Shape) else part._noun
        getattr(c, noun + "_remove")(self._handle, part._id_in(self))

    def load_model(self, path: PathLike, *, confined: bool = False, allow: PathLike | Sequence[PathLike] = ()) -> Model:
        return part_of(self, Model, made(c.model_load_with, self._handle, encoded(path), load_options(confined, allow)))

    def place(self, model: Model, *, position: Vector = (0, 0, 0), rotation: Vector = (0, 0, 0, 1),
              scale: Vector = (1, 1, 1), parent: Object | None = None, material: Material | None = None,
              cast_shadows: Literal["static", "dynamic", "disabled"] = "static", id: int = 0, name: str = "",
              variant: str = "", tint: Vector = (1, 1, 1), layers: int = 0) -> Object:
        """Adds a copy that shares the model's meshes and textures. A material replaces all of the model's own."""
        root = Object(None, material, position, rotation, scale, parent, True, cast_shadows, id, name, tint, layers)
        copy = made(c.model_place_variant, self._handle, model._id_in(self), root._describe(self), encoded(variant))
        return part_of(self, Object, copy)

    def load_texture(self, path: PathLike) -> Texture:
        return part_of(self, Texture, made(c.texture_load, self._handle, encoded(path)))

    def load_shader(self, path: PathLike) -> MaterialShader:
        """Reads and compiles a file of GLSL, with all that it includes."""
        return part_of(self, MaterialShader, made(c.shader_load, self._handle, encoded(path), None))

    def add_lens_cookie(self) -> Texture:
        """The built-in cookie of a torch, for a SpotLight."""
        return part_of(self, Texture, made(c.texture_add_lens, self._handle))

    def load_ies(self, path: PathLike) -> Profile:
        return part_of(self, Profile, made(c.profile_load, self._handle, encoded(path)))

    def find(self, name: str, below: Object | None = None) -> Object:
        """An object by name, such as a joint: the nearest one under `below`, if that is given."""
        root = below._id_in(self) if below else 0
        return part_of(self, Object, made(c.object_find, self._handle, encoded(name), root))

    def find_light(self, name: str, below: Object | None = None) -> Light:
        """A light by name: the nearest one that hangs from `below` or from what is under it, if that is given."""
        root = below._id_in(self) if below else 0
        return part_of(self, Light, made(c.light_find, self._handle, encoded(name), root))

    @property
    def settings(self) -> Settings:
        return Settings(self)

    @property
    def time(self) -> float:
        """Seconds. Setting it poses every animation."""
        seconds = ctypes.c_double()
        c.scene_time(self._handle, seconds)
        return seconds.value

    @time.setter
    def time(self, seconds: float) -> None:
        c.scene_set_time(self._handle, seconds)

    def bounds(self) -> Bounds | None:
        """The lowest and highest corner of the box round every visible mesh, if there is one."""
        return bounds_from(c.scene_bounds, self._handle)

    def framing_camera(self, size: tuple[int, int] = (1280, 720)) -> PerspectiveCamera:
        """A camera that shows all of the scene in a picture of this width and height. It is not added."""
        desc, camera = sized("camera_desc"), PerspectiveCamera()
        c.camera_framing(self._handle, *size, desc)
        names = field_names(PerspectiveCamera) - {"parent"}
        camera.update(**{name: from_c(camera._slots()[name], getattr(desc, name)) for name in names})
        return camera

    def objects_in(self, volume: Volume) -> list[Object]:
        return self._list(Object, c.volume_objects, volume._describe(self))

    def lights_in(self, volume: Volume) -> list[Light]:
        return self._list(Light, c.volume_lights, volume._describe(self))

    def submerged_share(self, object: Object, fluid: Volume) -> float:
        share = ctypes.c_float()
        c.volume_share(self._handle, fluid._describe(self), object._id_in(self), share)
        return share.value

    @property
    def meshes(self) -> list[Mesh]:
        return self._list(Mesh, c.mesh_list)

    @property
    def textures(self) -> list[Texture]:
        return self._list(Texture, c.texture_list)

    @property
    def materials(self) -> list[Material]:
        return self._list(Material, c.material_list)

    @property
    def shaders(self) -> list[MaterialShader]:
        return self._list(MaterialShader, c.shader_list)

    @property
    def objects(self) -> list[Object]:
        return self._list(Object, c.object_list)

    @property
    def lights(self) -> list[Light]:
        return self._list(Light, c.light_list)

    @property
    def decals(self) -> list[Decal]:
        return self._list(Decal, c.decal_list)

    @property
    def billboards(self) -> list[Billboards]:
        return self._list(Billboards, c.billboards_list)

    @property
    def cameras(self) -> list[Camera]:
        return self._list(Camera, c.camera_list)

    @property
    def models(self) -> list[Model]:
        return self._list(Model, c.model_list)

    @property
    def copies(self) -> list[Object]:
        """The objects that stand for whole copies of models."""
        return self._list(Object, c.copy_list)

    def _list(self, cls: type[Part], function: Any, *arguments: object) -> list[Part]:
        return [part_of(self, cls, handle) for handle in listed(function, self._handle, *arguments)]

"""How a dataclass becomes a live part of a scene."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, KeysView, TypeVar

from ._header import Slot
from ._native import Resource, c, header, made, sized
from ._values import choice, from_c, to_c
from .errors import InvalidArgumentError, InvalidIdError

Part = TypeVar("Part", bound="Entity")

# The classes that stand for each type of C handle. One with alternatives has a class for each.
_classes: dict[str, list[type[Entity]]] = {}


def field_names(cls: type) -> KeysView[str]:
    fields: dict[str, object] = getattr(cls, "__dataclass_fields__", {})
    return fields.keys()


class Entity:
    """Plain data until a scene adds it. From then on its fields are read from the scene and written to it."""

    _noun: ClassVar[str]  # As in the C functions' names.
    _type: ClassVar[str] = ""  # Its descriptor's `type`, if that tells classes apart.
    _adder: ClassVar[str] = "_add"  # How the name of the C function that takes its descriptor ends.
    _scene: Resource | None = None
    _id = 0
    _kept: Any = None  # Its last descriptor, if C cannot give that back.

    def __init_subclass__(cls, noun: str = "", type: str = "") -> None:
        cls._noun = noun or getattr(cls, "_noun", "")
        cls._type = type or cls._type
        if noun or type:
            _classes.setdefault("rush_" + cls._noun, []).append(cls)

    def update(self, **fields: Any) -> None:
        """Sets several fields in one edit."""
        if unknown := fields.keys() - field_names(type(self)):
            raise AttributeError(f"a {type(self).__name__} has no field {min(unknown)!r}; "
                                 f"it has {', '.join(sorted(field_names(type(self))))}")
        if self._scene is None:
            self.__dict__.update(fields)
            return
        desc = self._fetch()
        self._store(desc, fields, self._scene)
        self._send(desc, self._scene)
        self._kept = self._kept and desc

    # Hidden from type checkers, which would otherwise allow any attribute.
    if not TYPE_CHECKING:
        def __getattribute__(self, name):
            if name[0] != "_" and name in field_names(type(self)) and self._scene is not None:
                return self._load(self._fetch(), name)
            return object.__getattribute__(self, name)

        def __setattr__(self, name, value):
            if name[0] == "_" or getattr(getattr(type(self), name, None), "fset", None):
                object.__setattr__(self, name, value)
            else:
                self.update(**{name: value})

    def __eq__(self, other: object) -> bool:
        same_part = isinstance(other, Entity) and self._scene is other._scene and self._id == other._id
        return self is other or (self._scene is not None and same_part)

    def __hash__(self) -> int:
        if self._scene is None:
            raise TypeError(f"a {type(self).__name__} is hashable once a scene has added it")
        return self._id

    def __copy__(self: Part) -> Part:
        """Plain data again, to add as a part of its own."""
        return type(self)(**{name: getattr(self, name) for name in field_names(type(self))})

    def _slots(self) -> dict[str, Slot]:
        return header.structs[f"rush_{self._noun}_desc"]

    def _describe(self, scene: Resource) -> Any:
        """Its descriptor. What it refers to and no scene has yet is added to `scene`."""
        if self._scene is not None:
            self._id_in(scene)
            return self._fetch()
        desc = sized(self._noun + "_desc")
        kind = [choice("type", self._slots()["type"].base, self._type)] if self._type else []
        getattr(c, self._noun + "_defaults")(*kind, desc)
        self._store(desc, {name: self.__dict__[name] for name in field_names(type(self))}, scene)
        return desc

    def _fetch(self) -> Any:
        assert self._scene is not None
        if self._kept:
            return type(self._kept).from_buffer_copy(self._kept)
        desc = sized(self._noun + "_desc")
        getattr(c, self._noun + "_get")(self._scene._handle, self._id, desc)
        return desc

    def _send(self, desc: Any, scene: Resource) -> None:
        getattr(c, self._noun + "_set")(scene._handle, self._id, desc)

    def _store(self, desc: Any, fields: dict[str, Any], scene: Resource) -> None:
        store(desc, self._slots(), fields, scene)

    def _load(self, desc: Any, name: str) -> Any:
        assert self._scene is not None
        return load(self._slots()[name], getattr(desc, name), self._scene)

    def _join(self: Part, scene: Resource) -> Part:
        if self._scene is not None:
            raise InvalidArgumentError(f"this {type(self).__name__} was added before; add a copy.copy() of it")
        desc = self._describe(scene)
        self._id = made(getattr(c, self._noun + self._adder), scene._handle, desc)
        self._kept = None if hasattr(c, self._noun + "_get") else desc
        self._scene = scene
        for name in field_names(type(self)):
            del self.__dict__[name]
        return self

    def _id_in(self, scene: Resource) -> int:
        if self._scene is not scene:
            raise InvalidIdError(f"this {type(self).__name__} belongs to another scene, or to none")
        return self._id


def handle_of(slot: Slot, value: Any, scene: Resource) -> int:
    """Adds `value` to the scene if no scene has it."""
    if value is None:
        return 0
    nouns = ("mesh", "shape") if slot.base == "rush_mesh" else (slot.base.removeprefix("rush_"),)
    if not isinstance(value, Entity) or value._noun not in nouns:
        raise InvalidArgumentError(f"{slot.name}: must be a {_classes[slot.base][0].__name__} or None, got {value!r}")
    return (value._join(scene) if value._scene is None else value)._id_in(scene)


def store(desc: Any, slots: dict[str, Slot], fields: dict[str, Any], scene: Resource) -> None:
    for name, value in fields.items():
        slot = slots[name]
        setattr(desc, name, handle_of(slot, value, scene) if slot.base in header.handles else to_c(slot, value))


def load(slot: Slot, value: Any, scene: Resource) -> Any:
    if slot.base not in header.handles:
        return from_c(slot, value)
    return part_of(scene, _classes[slot.base][0], value) if value else None


def part_of(scene: Resource, cls: type[Part], handle: int) -> Part:
    """The part that a handle names, of the class that its `type` calls for."""
    part = cls.__new__(cls)
    part._scene, part._id = scene, handle
    if typed := {known._type: known for known in _classes["rush_" + cls._noun] if known._type}:
        exact: Any = typed[from_c(part._slots()["type"], part._fetch().type)]
        part.__class__ = exact
    return part

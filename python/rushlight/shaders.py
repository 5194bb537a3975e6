"""Your own GLSL for materials."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterator, Mapping, MutableMapping, Union

from ._entity import Entity
from ._native import c, encoded, header, listed
from ._values import Vector, as_array
from .errors import InvalidArgumentError

ParameterValue = Union[float, Vector]


@dataclass(eq=False, repr=False)
class MaterialShader(Entity, noun="shader"):
    """GLSL with `void surface(Point at, inout Surface s)`, `void vertex(Point at, inout Vertex v)`, or both.

    A scene compiles it as it is added or changed, and raises FormatError with the file and the line.
    """

    source: str
    name: str = "shader"  # Its file, as errors give it.

    def reload(self) -> None:
        """Reads the file that `name` gives again. After an error it keeps its code."""
        if self._scene is None:
            raise InvalidArgumentError("a shader can be reloaded once a scene has it")
        c.shader_reload(self._scene._handle, self._id, None)


def to_parameters(values: Mapping[str, ParameterValue]) -> Any:
    """As an array of rush_parameter."""
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise InvalidArgumentError(f"parameters: must be a dict of names, got {values!r}")
    array = (header.types["rush_parameter"] * len(values))()
    for parameter, (name, value) in zip(array, values.items()):
        numbers = as_array(f"parameters.{name}", float(value) if isinstance(value, bool) else value)
        if numbers.ndim > 1 or not 1 <= numbers.size <= 4:
            raise InvalidArgumentError(f"parameters.{name}: must be one to four numbers, got {value!r}")
        parameter.name, parameter.count = encoded(name), numbers.size
        parameter.values[:numbers.size] = numbers.ravel().tolist()
    return array


class Parameters(MutableMapping[str, ParameterValue]):
    """The values that a scene's material gives its shader's uniforms. Setting or deleting one edits the scene."""

    def __init__(self, material: Entity) -> None:
        self._material = material

    def _read(self) -> dict[str, ParameterValue]:
        assert self._material._scene is not None
        return {it.name.decode(): it.values[0] if it.count == 1 else tuple(it.values[:it.count])
                for it in listed(c.parameter_list, self._material._scene._handle, self._material._id)}

    def __getitem__(self, name: str) -> ParameterValue:
        return self._read()[name]

    def __setitem__(self, name: str, value: ParameterValue) -> None:
        self._material.update(parameters={**self._read(), name: value})

    def __delitem__(self, name: str) -> None:
        values = self._read()
        del values[name]
        self._material.update(parameters=values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __repr__(self) -> str:
        return repr(self._read())

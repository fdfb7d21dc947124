"""What a system's parameters may be: closed constants, and `config` records of them."""

import dataclasses
import enum
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, ClassVar, TypeVar, dataclass_transform, get_args, get_origin

from gfsim import _core
from gfsim.calls import value_text

from .errors import KindError
from .payloads import Field, FieldType, annotations_of

_T = TypeVar("_T")
_CONST = "ac.const"
CONSTANT_KINDS = "None, a bool, int, str, enum, type, field or @ac.config, or a tuple or ac.frozen_map of those"

const = Annotated[_T, _CONST]


def const_type(annotation: Any) -> Any:
    """The T of `const[T]`, and None for any other annotation."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated and _CONST in get_args(annotation) else None


def frozen_map(items: Any = (), /, **more: Any) -> Mapping[Any, Any]:
    """A map that cannot change, and so can be a constant."""
    return MappingProxyType(dict(items, **more))


def config_types(declared: Any) -> dict[str, Any] | None:
    """The type of each field of a config class, and None for anything else."""
    return getattr(declared, "_config_types", None) if isinstance(declared, type) else None


class ShippedConfig:
    """The keys of a machine that ships with gfsim, for a system that has the same ones: `cfg["rob.entries"]`."""

    _model: ClassVar[Any]
    _kept: ClassVar[str]  # a pattern for the keys that such a system has

    def __init__(self, values: Mapping[str, Any] = frozen_map()) -> None:
        self.given = frozen_map({key: value_text(value) for key, value in values.items()})
        self._config = _core.Config(self._model, dict(self.given))
        if others := [key for key in self.given if not re.fullmatch(self._kept, key)]:
            raise KindError(f"{type(self).__name__} has no key {others[0]}")

    def __getitem__(self, key: str) -> Any:
        return self._config.value(key)

    def keys(self) -> list[Any]:
        """Each with its value here as the default."""
        return [key for key in self._config.keys() if re.fullmatch(self._kept, key.name)]


def open_part(value: Any) -> Any:
    """Something in the value that is no constant, and None if all of it is one."""
    if isinstance(value, enum.Enum):
        return None
    if isinstance(value, int):
        return None if -(2**63) <= value < 2**64 else value
    if value is None or isinstance(value, str | type | Field | FieldType | ShippedConfig):
        return None
    if isinstance(value, MappingProxyType):
        value = tuple(value.items())
    elif config_types(type(value)) is not None:
        value = tuple(vars(value).values())
    if not isinstance(value, tuple):
        return value
    return next((part for part in map(open_part, value) if part is not None), None)


def described(value: Any) -> str:
    return "an int of more than 64 bits" if isinstance(value, int) else f"a {type(value).__name__}"


def check_constant(name: str, value: Any, declared: Any) -> None:
    if (part := open_part(value)) is not None:
        raise KindError(f"{name} holds {described(part)}, which is no constant; give {CONSTANT_KINDS}")
    is_checked = (
        declared in (int, bool, str) or config_types(declared) is not None or isinstance(declared, enum.EnumMeta)
    )
    if is_checked and (not isinstance(value, declared) or (declared is int and isinstance(value, bool))):
        raise KindError(f"{name} is declared as {declared.__name__}, and was given {value!r}")


def make_config(declared: Any, types: dict[str, Any]) -> Any:
    own_check = getattr(declared, "__post_init__", lambda self: None)

    def check_fields(self: Any) -> None:
        for name, field_type in types.items():
            check_constant(f"{declared.__name__}.{name}", getattr(self, name), field_type)
        own_check(self)

    for name in types:
        default = getattr(declared, name, None)
        if isinstance(default, MappingProxyType):  # dataclasses takes it for mutable, as it has no hash
            setattr(declared, name, dataclasses.field(default_factory=_giving(default)))
        elif not isinstance(default, dataclasses.Field):
            check_constant(f"{declared.__name__}.{name}", default, None)
    declared.__annotations__ = {name: types[name] for name in declared.__annotations__}
    declared._config_types, declared.__post_init__ = types, check_fields
    try:
        return dataclasses.dataclass(frozen=True)(declared)
    except TypeError as error:
        raise KindError(f"{declared.__name__}: {error}") from None


def _giving(value: Any) -> Any:
    return lambda: value


@dataclass_transform()
def config(declared: type[_T]) -> type[_T]:
    """Makes a frozen record of constants. Its fields, which may have defaults and may nest, are a model's keys."""
    own = {name: const_type(annotation) or annotation for name, annotation in annotations_of(declared).items()}
    return make_config(declared, (config_types(declared) or {}) | own)

"""What a core that runs PTO traces needs."""

import enum
from typing import Any

from gfsim import _core

from .blocks import rename
from .constants import ShippedConfig, frozen_map
from .payloads import FieldType, make_struct, whole
from .values import Value, lookup

__all__ = [
    "DavinciConfig", "Engine", "Opcode", "PTOInst", "davinci_price", "decode_engine", "decode_latency", "rename",
    "with_data_flow",
]  # fmt: skip


def _numbered(name: str, members: list[str]) -> Any:
    return enum.IntEnum(name, members, start=0)


Engine = _numbered("Engine", _core.engine_names)
Opcode = _numbered("Opcode", [name for name, _ in _core.opcodes])

_TYPICAL_TILE_SIDE = 32  # of fp32, so 4 KiB
_ENGINES = tuple(engine for _, engine in _core.opcodes)
_LATENCIES = tuple(_core.typical_prices(_TYPICAL_TILE_SIDE))
_FILLED = frozen_map({name: FieldType(width, count=count) for name, width, count, _ in _core.feed_fields})
_NUMBERS = {name: kind for name, kind in _FILLED.items() if kind.count == 1} | {"cycles": FieldType(32)}

PTOInst = make_struct(
    "PTOInst",
    _NUMBERS,
    __module__=__name__,
    __doc__="An instruction. `cycles` is for the model's own price, and a trace fills the other fields:\n\n"
    + "\n".join(f"  {name}: {text}" for name, _, _, text in _core.feed_fields if name in _NUMBERS),
)


def with_data_flow(tags: int, entries: int) -> Any:
    """PTOInst with `reads`, `writes` and `after`, for a `rename` of so many tags and a `reorder` of so many entries."""
    width = _core.tag_bits(whole(tags, "tags"))
    lists = {name: FieldType(width, count=_FILLED[name].count) for name in ("reads", "writes")}
    return make_struct("PTOInst", _NUMBERS | lists | {"after": FieldType(1, count=whole(entries, "entries"))})


def decode_engine(opcode: Any) -> Any:
    """The Engine that runs an opcode."""
    return lookup(_ENGINES, opcode, default=Engine.vec)


def decode_latency(opcode: Any) -> Any:
    """DavinciOO's default price for an opcode on tiles of 4 KiB, whatever their real size."""
    return lookup(_LATENCIES, opcode, default=1)


class DavinciConfig(ShippedConfig):
    """DavinciOO's keys for sizes and prices. A system that takes one has those keys, and reads such config files."""

    _model = _core.davinci_model()
    _kept = r"(model|frontend_width|\w+_cost)\.\w+|\w+\.(entries|tile_tags|count)"


def davinci_price(config: DavinciConfig) -> Value:
    """DavinciOO's price of a PTOInst, for an engine's `cost`."""
    return Value(_core.davinci_price(config._config))

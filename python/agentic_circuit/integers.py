"""The types u1 to u64, and s8, s16, s32 and s64."""

from .payloads import FieldType

_TYPES = {f"u{width}": FieldType(width) for width in range(1, 65)}
_TYPES |= {f"s{width}": FieldType(width, signed=True) for width in (8, 16, 32, 64)}
globals().update(_TYPES)
__all__ = list(_TYPES)

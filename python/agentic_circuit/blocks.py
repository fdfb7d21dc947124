"""A function for each BlockSpec of the catalog, and a name for each of their policies.

The build writes the type stubs of this module, from the same signatures.
"""

from . import stores
from .calls import SPECS, Kind
from .forms import FORMS

_FUNCTIONS = {kind: Kind(kind).function(FORMS.get(kind)) for kind in SPECS if kind != "memory"}
_FUNCTIONS["memory"] = Kind("memory").function(stores.memory, hidden=(*stores.PORT_PARAMS, "depth", "rate"))
_POLICIES = {
    choice: choice
    for spec in SPECS.values()
    for param in spec.params
    if param.name == "policy"
    for choice in param.choices
}
globals().update(_POLICIES | _FUNCTIONS)
__all__ = [*(kind for kind, spec in SPECS.items() if spec.is_public), *_POLICIES]

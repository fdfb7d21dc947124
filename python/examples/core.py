"""A small core for PTO traces: instructions of each kind share a few lanes, and retire in order."""

import agentic_circuit as ac
from agentic_circuit.pto import Engine, PTOInst


@ac.config
class Core:
    width: int = 2
    window: int = 32
    vector_lanes: int = 2
    bytes_per_cycle: int = 256


@ac.system
def core(cfg: ac.const[Core]) -> None:
    fetched = ac.source(PTOInst, rate=cfg.width)
    priced = ac.compute(fetched, lambda x: x.with_fields(cycles=1 + x.bytes // cfg.bytes_per_cycle))
    by_kind = ac.route(priced, by=PTOInst.engine, outputs=len(Engine), depth=cfg.window)

    completed = []
    for kind in Engine:
        lanes = cfg.vector_lanes if kind is Engine.vec else 1
        completed.append(ac.engine(by_kind[kind], lanes=lanes, rate=1, name=kind.name))

    finished = ac.merge(completed, rate=cfg.width)
    ac.sink(ac.reorder(finished, by=PTOInst.sequence, entries=cfg.window, width=cfg.width))

"""DavinciOO: an out-of-order core for PTO traces. It has the keys, and gives the timestamps, of the one in C++."""

import agentic_circuit as ac
from agentic_circuit import pto

BUFFERS = 8  # entries in each FIFO of a lane


@ac.struct
class Hold:
    held: bool


def at_once(queue, width):
    """A FIFO that one stage fills and the next empties within a cycle."""
    return queue.via(depth=width, latency=0, rate=width)


@ac.system
def davinci(cfg: ac.const[pto.DavinciConfig]) -> None:
    tags, entries = cfg["rename.tile_tags"], cfg["rob.entries"]
    frozen = cfg["model.semantics"] == "frozen"
    counts = [cfg[f"{kind.name}.count"] for kind in pto.Engine]
    Inst = pto.with_data_flow(tags, entries)
    hold, done, wakeup = ac.feedback(Hold), ac.feedback(Inst), ac.feedback(Inst)

    with ac.scope("frontend"):
        fetched = at_once(ac.source(Inst, hold=hold, not_before=Inst.issue_time), cfg["frontend_width.fetch_width"])

    with ac.scope("retire"):
        rob = ac.reorder(
            fetched, done=done, entries=entries, alloc_width=cfg["frontend_width.rob_alloc_width"], width=entries,
            with_released=True, with_hold=True,
        )
        hold.connect(rob.hold)
        retired = rob.retired.via(latency=0)
        ac.sink(retired)

    with ac.scope("execute"):
        renamed = pto.rename(
            at_once(rob.allocated, cfg["frontend_width.rob_issue_width"]), at_once(rob.released, 1),
            tags=tags, reads=Inst.reads, writes=Inst.writes, generations="none" if frozen else "alternate",
        )
        width = cfg["frontend_width.dispatch_width"]
        dispatched = ac.route(
            at_once(renamed, cfg["frontend_width.rename_width"]), by=Inst.engine, groups=counts, width=width,
            policy="rotating", depth=BUFFERS, latency=0, rate=min(width, BUFFERS),
        )
        issued = ac.issue(
            dispatched, wakeup=wakeup, entries=cfg["issue_queue.entries"], staging=BUFFERS,
            needs=Inst.reads, provides=Inst.writes, after=Inst.after,
            reuse="cleared_on_admission" if frozen else "generation", depth=BUFFERS, latency=0, rate=1,
        )
        completed = ac.engine(issued, cost=pto.davinci_price(cfg)).via(depth=len(issued), refill=True)
        broadcast, finished = ac.fork(completed, rate=1)
        wakeup.connect(at_once(broadcast, 1))
        done.connect(finished)

    ac.stage("alloc", fetched, popped=True)
    ac.stage("rename", renamed, letter="n")
    ac.stage("dispatch", dispatched)
    ac.stage("issue", issued)
    ac.stage("start", issued, popped=True, letter="X")
    ac.stage("complete", completed)
    ac.stage("retire", retired, letter="R")
    names = [(kind.name, number) for kind, count in zip(pto.Engine, counts) for number in range(count)]
    for lane, (kind, number) in enumerate(names):
        gauges = {"gauge": f"execute.engine.busy{lane}", "window": f"execute.issue.window{lane}"}
        ac.describe(lanes=[{"name": f"{kind}{number}", "kind": kind, "queue": dispatched[lane], **gauges}])
    ac.describe(feed={"semantics": cfg["model.semantics"]})

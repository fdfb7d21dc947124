// The rows of a timeline: the critical path, and then each core, as one row or opened to a row for each lane.

const ROW_HEIGHT = 24;
const MOST_LANES_OPEN_AT_FIRST = 16;

// A copy of the graph is a core. One machine has the cores that its lanes name, and maybe lanes that they share.
function coresOf(run) {
  const lanes = d3.range(run.lanes.length);
  if (run.onCopies) {
    return run.shown.timeline.machines.map((machine) => {
      const { name, cycles } = run.blocksByNumber.get(machine);
      return { run, machine, name, cycles, lanes };
    });
  }
  const names = [...new Set(run.lanes.map(({ core }) => core))].sort((a, b) => (b === "") - (a === ""));
  return names.map((core) => ({
    run,
    machine: 0,
    name: core || (names.length > 1 ? "shared" : "lanes"),
    cycles: run.cycles,
    lanes: lanes.filter((lane) => run.lanes[lane].core === core),
  }));
}

// Whether a name or a path starts with a core's.
const belongsTo = (name, core) => name.startsWith(core) && /[._]/.test(name[core.length] ?? "");

const laneKey = (run, machine, lane) => `${run.index}/${machine}/${lane}`;

// In a diff, the two sides of a core, and of each of its lanes, lie together.
function groupedByName(items) {
  const groups = new Map(items.map(({ name }) => [name, []]));
  for (const item of items) groups.get(item.name).push(item);
  return groups;
}

class Rows {
  constructor(runs) {
    this.runs = runs;
    this.cores = runs.flatMap(coresOf);
    this.sidesByName = groupedByName(this.cores);
    this.coresByLane = new Map(this.cores.flatMap((core) => core.lanes.map((lane) => [laneKey(core.run, core.machine, lane), core])));
    this.open = new Set(this.openAtFirst());
    this.layOut();
  }

  // All cores if they are few, and otherwise the one on which the run ends.
  openAtFirst() {
    if (this.coresByLane.size <= MOST_LANES_OPEN_AT_FIRST || this.cores.length <= this.runs.length) return this.cores.map(({ name }) => name);
    const run = this.runs.at(-1);
    const last = run.blocksByNumber.get(run.explanation?.block);
    return [(this.cores.find(({ name }) => name === (last?.core ?? last?.name)) ?? this.cores[0]).name];
  }

  coreOf(token, lane) {
    return this.coresByLane.get(laneKey(token.run, machineOf(token.run, token.block), lane));
  }

  // The row of a token's lane, or of its core while that is closed.
  rowOf(token, lane) {
    return this.byLane.get(laneKey(token.run, machineOf(token.run, token.block), lane));
  }

  layOut() {
    this.list = [];
    this.byLane = new Map();
    const sided = (run, name) => (run.side ? `${run.side}: ${name}` : name);
    const add = (row) => {
      this.list.push(Object.assign(row, { top: ROW_HEIGHT * this.list.length }));
      for (const lane of row.lanes) this.byLane.set(laneKey(row.run, row.machine, lane), row);
    };
    for (const run of this.runs.filter(({ shown }) => shown.timeline.hasPath)) {
      add({ type: "path", run, machine: run.shown.timeline.machines[0], cycles: run.cycles, lanes: ["path"], name: sided(run, "critical path") });
    }
    for (const [name, sides] of this.sidesByName) {
      const isOpen = this.open.has(name) || this.cores.length === 1;
      for (const core of this.cores.length > 1 ? sides : []) {
        add({ ...core, type: "core", core, lanes: isOpen && sides.length === 1 ? [] : core.lanes, name: sided(core.run, name) });
      }
      const lanes = isOpen ? sides.flatMap((core) => core.lanes.map((lane) => ({ core, lane, name: core.run.lanes[lane].name }))) : [];
      for (const { core, lane, name: own } of [...groupedByName(lanes).values()].flat()) {
        add({ ...core, type: "lane", core, lanes: [lane], name: sided(core.run, belongsTo(own, name) ? own.slice(name.length + 1) : own) });
      }
    }
    this.height = ROW_HEIGHT * Math.max(1, this.list.length);
  }

  // Puts the names beside the rows. A core's is a button, which lasts so that it keeps the focus.
  label(sheet, toggle) {
    const labels = sheet.selectAll(".lane, .core").data(this.list, (row) => `${row.type}/${row.run.index}/${row.core?.name}/${row.name}`);
    const create = (row) => {
      const label = d3.create(row.type === "core" ? "button" : "div").attr("class", row.type === "core" ? "core" : "lane");
      if (row.type === "core") label.on("click", () => toggle(row.core));
      return label.text(row.name).attr("title", row.name).node();
    };
    labels
      .join((enter) => enter.append(create))
      .style("top", (row) => `${row.top}px`)
      .attr("aria-expanded", (row) => (row.type === "core" ? this.open.has(row.core.name) : null));
    sheet.style("height", `${this.height}px`);
  }
}

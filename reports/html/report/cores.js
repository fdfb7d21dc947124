// A row for each core, slowest first.

// On a chip, a core runs its blocks one after another.
function coreRows({ blocks }) {
  const cores = new Map();
  for (const block of blocks) {
    const name = block.core ?? block.name;
    if (!cores.has(name)) cores.set(name, { name, cycles: 0, count: 0, unfinished: 0, blocks: 0 });
    const core = cores.get(name);
    core.cycles = Math.max(core.cycles, block.cycles);
    core.count += block.count;
    core.unfinished += block.unfinished ?? 0;
    core.blocks++;
  }
  return [...cores.values()].sort((a, b) => b.cycles - a.cycles);
}

function slowestSentence(cores) {
  const stuck = cores.filter(({ unfinished }) => unfinished > 0);
  if (stuck.length > 0) return `${whole(stuck.length)} of ${counted(cores.length, "core")} did not finish.`;
  const slowest = cores.filter(({ cycles }) => cycles === cores[0].cycles);
  const time = counted(cores[0].cycles, "cycle");
  if (slowest.length === cores.length) return `All ${whole(cores.length)} cores tie at ${time}.`;
  const who = slowest.length > 1 ? `${whole(slowest.length)} cores tie for slowest` : `The slowest is ${cores[0].name}`;
  return `${who}, at ${time}. The fastest takes ${whole(cores.at(-1).cycles)}.`;
}

function coresCard(parent, run, timeline) {
  const cores = run.kernel ? coreRows(run) : [];
  if (cores.length < 2) return;
  const name = (cell, core) => {
    const shown = timeline?.plot.rows.cores.find((one) => one.run === run && one.name === core.name);
    if (!shown) return cell.text(core.name);
    linkButton(cell, core.name, () => {
      timeline.plot.rows.open.delete(shown.name);
      timeline.plot.toggle(shown);
      timeline.plot.canvas.focus({ preventScroll: true });
      timeline.scrollIntoView();
    });
  };
  const ties = new Map();
  for (const { cycles } of cores) ties.set(cycles, (ties.get(cycles) ?? 0) + 1);
  const remark = ({ cycles, unfinished }) => (unfinished > 0 ? `stuck, ${whole(unfinished)} left` : ties.get(cycles) > 1 ? `tie of ${whole(ties.get(cycles))}` : "");
  const section = card(parent, "Cores", slowestSentence(cores));
  table(scrollBox(section).style("max-height", "330px"), cores, [
    { title: "core", draw: name },
    ...(run.onCopies ? [] : [{ title: "blocks", kind: "number", text: ({ blocks }) => whole(blocks) }]),
    { title: "instructions", kind: "number", text: ({ count }) => whole(count) },
    { title: "cycles", kind: "number", text: ({ cycles }) => whole(cycles) },
    { title: "", draw: (cell, { cycles }) => bar(cell, [[cycles / run.cycles, "var(--accent)"]]) },
    { title: "", kind: "muted", text: remark },
  ], 128);
}

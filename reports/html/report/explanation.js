// The cards that say why a run took as long as it did.

// Columns for a row's `cycles`, as a number and as a share of the run.
const shareColumns = (run, colourOf) => [
  { title: "cycles", kind: "number", text: ({ cycles }) => whole(cycles) },
  { title: "share", kind: "number", text: ({ cycles }) => percent(cycles / run.cycles) },
  { title: "", draw: (cell, row) => bar(cell, [[row.cycles / run.cycles, colourOf(row)]]) },
];

function instructionLink(cell, { block, position, opcode, place }, reveal, label = opcode) {
  cell.append("button").attr("class", "link").text(label).on("click", () => reveal(block, position));
  cell.append("span").attr("class", "muted").text(` ${place}`);
}

function pathCard(parent, run) {
  const { causes, block } = run.explanation;
  const whose = run.cores > 1 ? `Block ${block}, the slowest. ` : "";
  const section = card(parent, "Critical path", `${whose}The causes add up to the whole run's ${counted(run.cycles, "cycle")}.`);
  table(section, causes, [{ title: "cause", text: ({ name }) => name }, ...shareColumns(run, causeColour)], 8);
}

function heaviestCard(parent, run, reveal) {
  const { heaviest, lines } = run.explanation;
  const section = card(parent, "Heaviest on the critical path");
  const numbers = shareColumns(run).slice(0, 2);
  table(section, heaviest, [{ title: "instruction", draw: (cell, row) => instructionLink(cell, row.instruction, reveal) }, ...numbers]);
  if (lines.length === 0) return;
  const place = { title: "source line", text: ({ source, instructions }) => `${source} (${counted(instructions, "instruction")})` };
  table(section, lines, [place, ...numbers]).style("margin-top", "10px");
}

function whatIfCard(parent, run) {
  const { whatIfs, whatIfsLeftOut } = run.explanation;
  if (whatIfs.length === 0) return;
  const outcome = ({ cycles }) => (cycles < run.cycles ? "good" : cycles > run.cycles ? "bad" : "muted");
  const describe = (cell, { description, set }) => {
    cell.append("div").text(description);
    cell.append("code").style("color", "var(--muted)").text(set.map((assignment) => `--set ${assignment}`).join(" "));
  };
  const rest = whatIfsLeftOut > 0 ? ` ${whatIfsLeftOut} more cannot gain over 1%; --what-ifs all simulates them too.` : "";
  table(card(parent, "What if", `Each one was simulated.${rest}`), whatIfs, [
    { title: "change", draw: describe },
    { title: "cycles", kind: "number", text: ({ cycles }) => whole(cycles) },
    { title: "", kind: "number", draw: (cell, row) => cell.append("b").attr("class", outcome(row)).text(row.change) },
  ], 6);
}

function utilizationCard(parent, run) {
  const section = card(parent, "Utilization", `The share of ${scope(run)} in which each engine was busy.`);
  const means = new Map(run.shown.levels.map(({ name, mean }) => [name, mean]));
  const busy = ({ name }) => means.get(`engine.${name}`);
  table(section, run.lanes, [
    { title: "engine", text: ({ name }) => name },
    { title: "busy", kind: "number", text: (lane) => percent(busy(lane)) },
    { title: "", draw: (cell, lane) => (bar(cell, [[busy(lane), engineColours[lane.engine]]]), cell.style("width", "55%")) },
  ]);
  if (!run.explanation) return;
  const { busiestEngine, engine, dataFlow, frontEnd } = run.explanation.bounds;
  const bounds = [[`the busiest engine (${busiestEngine})`, engine], ["the data flow alone", dataFlow], ["the front end alone", frontEnd]];
  section.append("h3").text("Lower bounds on the whole run");
  table(section, bounds.map(([name, cycles]) => ({ name, cycles })), [{ title: "set by", text: ({ name }) => name }, ...shareColumns(run, () => "#6b7686")]);
}

// What the averages of a run are taken over.
function scope({ narrowed, shown, cores }) {
  const cycles = narrowed ? `cycles ${whole(shown.begin)} to ${whole(shown.end)}` : "the run";
  if (shown.cores > 1) return `${cycles} on all ${whole(shown.cores)} cores`;
  return cores > 1 ? `${cycles} on block ${shown.timeline.cores[0].block}` : cycles;
}

function stageTimeCard(parent, run) {
  const section = card(parent, "Time in each stage", "The mean cycles that an instruction spends between one timestamp and the next.");
  const opcodes = run.shown.stageTimes.map((row) => ({ ...row, name: data.opcodes[row.opcode].name }));
  opcodes.sort((a, b) => b.cycles[START] - a.cycles[START]);
  const all = { name: "all", count: d3.sum(opcodes, (row) => row.count), cycles: data.stages.map((_, i) => d3.sum(opcodes, (row) => row.cycles[i])) };
  if (all.count === 0) return;
  const mean = (row, i) => d3.format(",.1f")(row.cycles[i] / row.count);
  const longest = d3.max(opcodes, (row) => d3.sum(row.cycles) / row.count);
  const parts = (row) => row.cycles.map((sum, i) => [sum / row.count / longest, stageColours[i], `${mean(row, i)} cycles ${data.stages[i]}`]);
  legend(section, data.stages.map((stage, i) => [stage, stageColours[i]]));
  table(section.append("div").attr("class", "scroll"), [all, ...opcodes], [
    { title: "opcode", draw: (cell, { name }) => cell.style("white-space", "nowrap").text(name) },
    { title: "count", kind: "number", text: ({ count }) => whole(count) },
    ...data.stages.map((_, i) => ({ title: `to ${data.stamps[i + 1]}`, kind: "number", text: (row) => mean(row, i) })),
    { title: "", draw: (cell, row) => bar(cell, parts(row)) },
  ]);
}

function configCard(parent, run) {
  const section = card(parent, "Config", `Values that differ from the defaults are bold. Model fingerprint: ${run.fingerprint}`);
  const list = section.append("div").attr("class", "config code");
  const entries = list.selectAll("div").data(run.config).join("div");
  entries.style("font-weight", ({ value, initial }) => (value === initial ? null : 700)).text(({ key, value }) => `${key} = ${value}`);
  tooltip(entries, (_, { help, initial }) => `${help}\nDefault: ${initial}`);
}

// The cards that say why a run took as long as it did.

// Columns for a row's `cycles`, as a number and as a share of the run.
const shareColumns = (run, colourOf) => [
  { title: "cycles", kind: "number", text: ({ cycles }) => whole(cycles) },
  { title: "share", kind: "number", text: ({ cycles }) => percent(cycles / (run.cycles || 1)) },
  ...(colourOf ? [{ title: "", draw: (cell, row) => bar(cell, [[row.cycles / run.cycles, colourOf(row)]]) }] : []),
];

// What the averages of a run are taken over.
function scope({ narrowed, shown, blocks, onCopies }) {
  const cycles = narrowed ? `cycles ${whole(shown.begin)} to ${whole(shown.end)}` : "the run";
  if (shown.machines > 1) return `${cycles} on all ${whole(shown.machines)} cores`;
  return onCopies && blocks.length > 1 ? `${cycles} on block ${shown.timeline.machines[0]}` : cycles;
}

function pathCard(parent, run) {
  const { causes, block } = run.explanation;
  const whose = run.onCopies && run.blocks.length > 1 ? `Of block ${block}; no core is slower. ` : "";
  const section = card(parent, "Critical path", `${whose}The causes add up to the whole run's ${counted(run.cycles, "cycle")}.`);
  table(section, causes, [{ title: "cause", text: ({ name }) => name }, ...shareColumns(run, causeColour)], 8);
}

function heaviestCard(parent, run, timeline) {
  const { heaviest, shapes, lines } = run.explanation;
  const section = card(parent, "Heaviest on the critical path");
  const linked = (title, rows, label, remark) => {
    const draw = (cell, row) => {
      linkButton(cell, label(row), () => timeline?.reveal({ run, ...row.token }));
      cell.append("span").attr("class", "muted").text(` ${remark(row)}`);
    };
    if (rows.length > 0) table(section.append("div").style("margin-bottom", "10px"), rows, [{ title, draw }, ...shareColumns(run)], 5);
  };
  linked(run.noun, heaviest, ({ token }) => token.label, ({ token }) => token.place);
  linked("opcode and shapes", shapes, ({ name }) => name, ({ count }) => `×${whole(count)}`);
  linked("source line", lines, ({ name }) => name, ({ count }) => `×${whole(count)}`);
}

function whatIfCard(parent, run) {
  const { whatIfs, kernelWhatIfs, whatIfsLeftOut } = run.explanation;
  if (whatIfs.length + kernelWhatIfs.length === 0) return;
  const outcome = ({ cycles }) => (cycles < run.cycles ? "good" : cycles > run.cycles ? "bad" : "muted");
  const describe = (cell, whatIf) => {
    cell.append("div").text(whatIf.description);
    cell.append("code").attr("class", "setting").text(settingsOf(whatIf));
  };
  const rest = whatIfsLeftOut > 0 ? ` ${whatIfsLeftOut} more cannot gain over 1%; explain --what-ifs all simulates them too.` : "";
  const section = card(parent, "What if", `Each one was simulated.${rest}`);
  for (const [title, rows] of [["change to the machine", whatIfs], ["change to the kernel", kernelWhatIfs]]) {
    if (rows.length === 0) continue;
    table(section.append("div").style("margin-bottom", "10px"), rows, [
      { title, draw: describe },
      { title: "cycles", kind: "number", text: ({ cycles }) => whole(cycles) },
      { title: "change", kind: "number", draw: (cell, row) => cell.append("b").attr("class", outcome(row)).text(row.change) },
    ], 5);
  }
}

function utilizationCard(parent, run) {
  const { busy, begin, end, machines } = run.shown;
  const section = card(parent, "Utilization", `The share of ${scope(run)} in which the lanes of each kind were at work.`);
  const lanes = run.lanes.map((lane, i) => ({ ...lane, share: busy[i] / (end - begin) / machines })).sort((a, b) => b.share - a.share);
  const kinds = run.kinds.map((kind) => {
    const own = lanes.filter((lane) => lane.kind === kind);
    return { kind, own, share: d3.mean(own, ({ share }) => share) };
  });
  const busiest = { title: "the busiest", text: ({ own }) => (own.length > 1 ? `${percent(own[0].share)} ${own[0].name}` : "") };
  table(section, kinds.sort((a, b) => b.share - a.share), [
    { title: "kind", text: ({ kind }) => kind },
    { title: "lanes", kind: "number", text: ({ own }) => whole(own.length) },
    { title: "busy", kind: "number", text: ({ share }) => percent(share) },
    { title: "", draw: (cell, { kind, share }) => bar(cell, [[share, kindHue(kind)]]) },
    ...(lanes.length > kinds.length ? [busiest] : []),
  ]);
  if (!run.explanation) return;
  const { busiestKind, engine, dataFlow, frontEnd } = run.explanation.bounds;
  const bounds = [[`the busiest lanes (${busiestKind})`, engine], ["the data flow alone", dataFlow], ["the front end alone", frontEnd]];
  section.append("h3").text("Lower bounds on the whole run");
  const rows = bounds.map(([name, cycles]) => ({ name, cycles })).filter(({ cycles }) => cycles > 0);
  table(section, rows, [{ title: "set by", text: ({ name }) => name }, ...shareColumns(run, () => "var(--edge)")]);
}

function stageTimeCard(parent, run) {
  const { spans, executing } = run;
  const labels = [...run.shown.stageTimes].sort((a, b) => b.cycles[executing] - a.cycles[executing]);
  if (labels.length === 0 || spans.length === 0) return;
  const section = card(parent, "Time in each stage", `The mean cycles that one ${run.noun} spends between a timestamp and the next.`);
  const all = { name: "all", count: d3.sum(labels, (row) => row.count), cycles: spans.map((_, i) => d3.sum(labels, (row) => row.cycles[i])) };
  const longest = d3.max(labels, (row) => d3.sum(row.cycles) / row.count);
  legend(section, spans.map((span, i) => [span, stageHue(run, i)]));
  table(section, labels.length > 1 ? [all, ...labels] : labels, [
    { title: run.kernel ? "opcode" : "token", text: ({ name }) => name },
    { title: "count", kind: "number", text: ({ count }) => whole(count) },
    ...spans.map((_, i) => ({ title: `to ${run.stages[i + 1]}`, kind: "number", text: (row) => d3.format(",.1f")(row.cycles[i] / row.count) })),
    { title: "", draw: (cell, row) => bar(cell, row.cycles.map((sum, i) => [sum / row.count / longest, stageHue(run, i)])) },
  ]);
}

function configCard(parent, run) {
  const section = card(parent, "Config", `Model fingerprint: ${run.fingerprint}`);
  const list = (box, rows) =>
    table(box, rows, [
      { title: "key", kind: "code", text: ({ key }) => key },
      { title: "value", kind: "code", text: ({ value }) => value },
      { title: "default", kind: "code", text: ({ initial }) => initial },
      { title: "meaning", draw: (cell, { help }) => cell.style("min-width", "260px").text(help) },
    ], Infinity);
  const changed = run.config.filter(({ value, initial }) => value !== initial);
  if (changed.length > 0) list(section, changed);
  const rest = section.append("details");
  rest.append("summary").text(`${counted(run.config.length - changed.length, "key")} at the default`);
  list(rest, run.config.filter(({ value, initial }) => value === initial));
}

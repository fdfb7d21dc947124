// The page of a sweep. `data` is its JSON summary, with a spread of its points under `plotted`.

const colours = { point: "var(--edge)", front: "var(--accent)", chosen: "var(--bad)", best: "var(--good)" };
const excess = (slowdown) => `+${d3.format(",.2f")(Math.round(1e4 * (slowdown - 1)) / 100)}%`;
const valueOf = (point, axis) => point.set[axis].slice(data.keys[axis].length + 1);
const hasCosts = data.pareto_front.length > 0;
const chosen = data.chosen ? [data.chosen] : [];
const isChosen = (point) => chosen.some(({ set }) => set.every((assignment, axis) => assignment === point.set[axis]));
const areNumbers = (texts) => texts.every((text) => text !== "" && Number.isFinite(Number(text)));

function describe(point) {
  const cycles = data.traces.slice(0, 12).map(({ name }, i) => `${name}: ${counted(point.simulated_cycles[i], "cycle")}`);
  return [...point.set, ...(hasCosts ? [`cost ${plain(point.cost)}`] : []), `slowdown ${excess(point.slowdown)}`, ...cycles].join("\n");
}

const keyColumns = data.keys.map((title, axis) => ({ title, kind: "number", text: (point) => valueOf(point, axis) }));

// The chosen point is marked, and in sight even if its place is further down.
function pointTable(parent, points) {
  const shown = 10;
  const rows = points.slice(0, shown).some(isChosen) ? points : [...chosen, ...points.filter((point) => !isChosen(point))];
  const mark = (cell, point) => {
    if (!isChosen(point)) return;
    cell.append("b").attr("class", "bad").text("chosen");
    d3.select(cell.node().parentNode).attr("class", "chosen").style("font-weight", 650);
  };
  table(parent, rows, [
    { title: "", draw: mark },
    ...keyColumns,
    ...(hasCosts ? [{ title: "cost", kind: "number", text: (point) => plain(point.cost) }] : []),
    { title: "slowdown", kind: "number", text: (point) => excess(point.slowdown) },
    { title: "worst slowdown", kind: "number", text: (point) => excess(point.worst_slowdown) },
    ...data.traces.map(({ name }, i) => ({ title: `${name}, cycles`, kind: "number", text: (point) => whole(point.simulated_cycles[i]) })),
  ], shown);
}

function frontCard() {
  const section = card(main, "Cost and slowdown", "No point beats one on the Pareto front in both.");
  legend(section, [["point", colours.point], ["Pareto front", colours.front], ["chosen", colours.chosen]]);
  const all = [...data.plotted, ...data.pareto_front, ...chosen];
  const x = numberAxis("cost", all.map((point) => point.cost));
  const y = slowdownAxis(all.map((point) => point.slowdown));
  const dots = (items, colour, radius, curve) => ({ items, colour, radius, curve, describe, x: (point) => point.cost, y: (point) => point.slowdown });
  const drawBudget = (svg) => {
    if (data.budget === null || data.budget > x.scale.domain()[1] || data.budget < x.scale.domain()[0]) return;
    const [at, [bottom, top]] = [x.scale(data.budget), y.scale.range()];
    svg.append("path").attr("d", `M${at},${top}V${bottom}`).style("stroke", "var(--ink)").style("stroke-dasharray", "4 3");
    svg.append("text").attr("x", at - 4).attr("y", top + 12).attr("text-anchor", "end").text("budget");
  };
  const series = [dots(data.plotted, colours.point, 3), dots(data.pareto_front, colours.front, 4.5, d3.curveStepAfter), dots(chosen, colours.chosen, 7)];
  dotPlot(section.append("div").attr("id", "front"), { height: 340, x, y, series, decorate: drawBudget });
  pointTable(section, data.pareto_front);
}

function effectCard() {
  const section = card(main, "Each key's effect", "Largest first, on one scale. Where a key has many values, a dot stands for neighbouring ones.");
  legend(section, [["mean of the points with that value", colours.front], ["the best of them", colours.best]]);
  const grid = columns(section);
  const slowdowns = data.effects.flatMap(({ levels }) => levels.map((level) => level.slowdown));
  const cells = data.effects.map(() => grid.append("div").attr("class", "effect"));
  for (const [place, { key, levels }] of data.effects.entries()) {
    const ends = levels.flatMap((level) => level.values.split(".."));
    const x = areNumbers(ends) ? numberAxis(key, ends.map(Number)) : wordAxis(key, levels.map((level) => level.values));
    const middle = (level) => x.scale.invert(d3.mean(level.values.split(".."), (end) => x.scale(Number(end))));
    const dots = (field, colour) => ({
      items: levels,
      colour,
      radius: 4,
      curve: d3.curveLinear,
      x: areNumbers(ends) ? middle : (level) => level.values,
      y: (level) => level[field],
      describe: (level) => `${key}=${level.values}\n${counted(level.points, "point")}\nmean ${excess(level.slowdown)}\nbest ${excess(level.best_slowdown)}`,
    });
    const series = [dots("best_slowdown", colours.best), dots("slowdown", colours.front)];
    dotPlot(cells[place], { height: 220, x, y: slowdownAxis(slowdowns), series });
  }
}

// Any point's cycles on a chosen trace against a chosen key.
function explorerCard() {
  const section = card(main, "Every point");
  const controls = section.append("div").attr("class", "controls");
  const holder = section.append("div").attr("id", "explorer");
  const draw = () => {
    const [axis, trace] = selects.map((select) => select.property("selectedIndex"));
    const values = data.plotted.map((point) => valueOf(point, axis));
    const numeric = areNumbers(values);
    const x = numeric ? numberAxis(data.keys[axis], values.map(Number)) : wordAxis(data.keys[axis], values.sort());
    const cycles = (point) => point.simulated_cycles[trace];
    const y = numberAxis("cycles", data.plotted.map(cycles), true);
    const dots = (items, colour, radius) => ({ items, colour, radius, describe, x: (point) => (numeric ? Number : String)(valueOf(point, axis)), y: cycles });
    dotPlot(holder.text(""), { height: 300, x, y, series: [dots(data.plotted, colours.front, 3.5), dots(chosen, colours.chosen, 6)] });
  };
  const selects = [
    labelledSelect(controls, "Key", data.keys, draw).attr("id", "key"),
    labelledSelect(controls, "Trace", data.traces.map(({ name }) => name), draw).attr("id", "trace"),
  ];
  draw();
}

function reversalCard() {
  const { count, worst } = data.slower_with_more;
  const section = card(main, "Where more hardware was slower", `${counted(count, "case")} between points that differ in one key${count > worst.length ? "; these are the worst" : ""}.`);
  if (count === 0) return;
  table(section, worst, [
    { title: "change", kind: "code", text: ({ key, smaller, larger }) => `${key} ${smaller.value} → ${larger.value}` },
    { title: "trace", text: ({ trace }) => trace },
    { title: "point", kind: "code", text: ({ larger }) => larger.set.join(" ") },
    { title: "cycles", kind: "number", text: ({ smaller, larger }) => `${whole(smaller.simulated_cycles)} → ${whole(larger.simulated_cycles)}` },
  ]);
}

function failureCard() {
  const failed = data.points * data.traces.length - data.rows.ok;
  const part = failed > data.failures.length ? ` These are the first ${whole(data.failures.length)} of ${whole(failed)} rows; the CSV has them all.` : "";
  const section = card(main, "Rows that did not finish", `Their points are left out of the rest of this page.${part}`).attr("id", "failures");
  table(section, data.failures, [
    ...keyColumns,
    { title: "trace", text: ({ trace }) => trace },
    { title: "status", text: ({ status }) => status },
    { title: "reason", draw: (cell, { reason }) => cell.style("min-width", "18em").text(reason) },
  ]);
}

function bestCard() {
  const weights = data.weighted ? `, weighted ${data.traces.map(({ weight }) => weight).join(" : ")}` : "";
  const mean = data.traces.length > 1 ? `each trace's fewest cycles, as a geometric mean${weights}` : "the fewest cycles";
  pointTable(card(main, "Best points", `Slowdown is against ${mean}.`), data.best);
}

heading(`gfsim sweep: ${data.tally}`, data.verdict.replaceAll("--set ", ""), [
  [whole(data.points), "points"],
  ...Object.entries(data.rows).filter(([, count]) => count > 0).map(([status, count]) => [whole(count), `rows ${status}`]),
]);
notes(main, data.warnings);
if (data.rated < data.points) notes(main, [`${counted(data.points - data.rated, "point")} did not finish on every trace. The reasons are below.`]);
if (data.plotted.length < data.rated) notes(main, [`The plots show ${whole(data.plotted.length)} of ${counted(data.rated, "point")}, spread evenly by rank, and the whole Pareto front.`]);
if (data.rated > 0) {
  if (hasCosts) frontCard();
  bestCard();
  if (data.keys.length > 0) [effectCard, explorerCard, reversalCard].forEach((add) => add());
}
if (data.failures.length > 0) failureCard();
const configDetails = card(main, "Config").append("details");
configDetails.append("summary").text("Every key, before any is varied");
scrollBox(configDetails).append("pre").attr("class", "code").text(data.config);

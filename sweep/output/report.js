// The page of a sweep. `data` is its JSON summary, with a spread of its points under `plotted`.

const colours = { point: "#9aa7b8", front: "#2f6db5", chosen: "#c4322b", best: "#1e7d4c" };
const excess = (slowdown) => d3.format("+.2%")(slowdown - 1);
const keys = (data.best[0]?.set ?? []).map((assignment) => assignment.split("=")[0]);
const valueOf = (point, axis) => point.set[axis].split("=")[1];
const hasCosts = data.pareto_front.length > 0;

function describe(point) {
  const cycles = data.traces.slice(0, 12).map(({ name }, i) => `${name}: ${counted(point.simulated_cycles[i], "cycle")}`);
  return [...point.set, ...(hasCosts ? [`cost ${point.cost}`] : []), `slowdown ${excess(point.slowdown)}`, ...cycles].join("\n");
}

// Axes in an SVG that scales with its card. The scales get their ranges here.
function frame(parent, [width, height], x, y, xLabel, yLabel) {
  const svg = parent.append("svg").attr("viewBox", `0 0 ${width} ${height}`).style("max-width", `${1.4 * width}px`);
  x.range([64, width - 16]);
  y.range([height - 40, 22]);
  svg.append("g").attr("transform", `translate(0,${height - 34})`).call(d3.axisBottom(x));
  const grid = svg.append("g").attr("transform", "translate(58,0)");
  grid.call(d3.axisLeft(y).ticks(6).tickFormat(y.tickFormat(6, y.domain()[1] < 100 ? "+%" : ",d")).tickSize(70 - width));
  grid.selectAll("line").attr("stroke", "#edf0f4");
  grid.select(".domain").remove();
  svg.append("text").attr("x", width - 16).attr("y", height - 3).attr("text-anchor", "end").text(xLabel);
  svg.append("text").attr("x", 4).attr("y", 11).text(yLabel);
  return svg;
}

function dots(svg, points, x, y, radius, colour, tip = describe) {
  const circles = svg.append("g").selectAll("circle").data(points).enter().append("circle");
  circles.attr("cx", x).attr("cy", y).attr("r", radius).attr("fill", colour).attr("fill-opacity", 0.8);
  tooltip(circles, (_, point) => tip(point));
  return circles;
}

const slowdownScale = (slowdowns) => d3.scaleLinear().domain([0, Math.max(d3.max(slowdowns) - 1, 0.01)]).nice();

function pointTable(parent, points) {
  table(parent.append("div").attr("class", "scroll"), points, [
    ...keys.map((title, axis) => ({ title, kind: "number", text: (point) => valueOf(point, axis) })),
    ...(hasCosts ? [{ title: "cost", kind: "number", text: (point) => point.cost }] : []),
    { title: "slowdown", kind: "number", text: (point) => excess(point.slowdown) },
    ...data.traces.map(({ name }, i) => ({ title: name, kind: "number", text: (point) => whole(point.simulated_cycles[i]) })),
  ], 10);
}

function frontCard() {
  const section = card(main, "Cost and slowdown", "Slowdown is against each trace's fewest cycles, as a geometric mean. No point beats one on the Pareto front in both.");
  const chosen = data.within?.cheapest ? [data.within.cheapest] : [];
  legend(section, [["point", colours.point], ["Pareto front", colours.front], ...chosen.map(() => [`cheapest within ${data.within.percent}%`, colours.chosen])]);
  const all = [...data.plotted, ...data.pareto_front];
  const x = d3.scaleLinear().domain(d3.extent(all, (point) => point.cost)).nice();
  const y = slowdownScale(all.map((point) => point.slowdown));
  const svg = frame(section, [1000, 360], x, y, "cost", "slowdown").attr("id", "front");
  const at = [(point) => x(point.cost), (point) => y(point.slowdown - 1)];
  dots(svg, data.plotted, ...at, 3, colours.point);
  const steps = d3.line().x(at[0]).y(at[1]).curve(d3.curveStepAfter);
  svg.append("path").attr("d", steps(data.pareto_front)).attr("fill", "none").attr("stroke", colours.front).attr("pointer-events", "none");
  dots(svg, data.pareto_front, ...at, 4.5, colours.front);
  dots(svg, chosen, ...at, 7, colours.chosen);
  pointTable(section, data.pareto_front);
}

function effectCard() {
  const section = card(main, "Each key's effect", "Largest first, on one scale.");
  legend(section, [["mean of the points with that value", colours.front], ["the best of them", colours.best]]);
  const grid = columns(section);
  const y = slowdownScale(data.effects.flatMap(({ levels }) => levels.map((level) => level.slowdown)));
  for (const { key, levels } of data.effects) {
    const x = d3.scalePoint().domain(levels.map((level) => level.values)).padding(0.4);
    const svg = frame(grid.append("div"), [420, 210], x, y, key, "slowdown").attr("class", "effect");
    const tip = (level) => `${key}=${level.values}\n${counted(level.points, "point")}\nmean ${excess(level.slowdown)}\nbest ${excess(level.best_slowdown)}`;
    for (const [field, colour] of [["best_slowdown", colours.best], ["slowdown", colours.front]]) {
      const at = [(level) => x(level.values), (level) => y(level[field] - 1)];
      svg.append("path").attr("d", d3.line().x(at[0]).y(at[1])(levels)).attr("fill", "none").attr("stroke", colour);
      dots(svg, levels, ...at, 4, colour, tip);
    }
  }
}

// Any point's cycles on a chosen trace against a chosen key.
function explorerCard() {
  const section = card(main, "Every point", "Choose a key and a trace.");
  const choose = (id, names) => {
    const select = section.append("select").attr("id", id).style("margin-right", "8px").on("change", () => draw());
    for (const name of names) select.append("option").text(name);
    return select.node();
  };
  const [key, trace] = [choose("key", keys), choose("trace", data.traces.map(({ name }) => name))];
  const holder = section.append("div").attr("id", "explorer");
  const draw = () => {
    const value = (point) => valueOf(point, key.selectedIndex);
    const cycles = (point) => point.simulated_cycles[trace.selectedIndex];
    const values = [...new Set(data.plotted.map(value))].sort((a, b) => a - b || d3.ascending(a, b));
    const x = values.length > 16 ? d3.scaleLinear().domain(d3.extent(values, Number)) : d3.scalePoint().domain(values).padding(0.5);
    const y = d3.scaleLinear().domain([0, Math.max(d3.max(data.plotted, cycles), 100)]).nice();
    holder.selectAll("svg").remove();
    const svg = frame(holder, [1000, 300], x, y, keys[key.selectedIndex], "cycles");
    dots(svg, data.plotted, (point) => x(value(point)), (point) => y(cycles(point)), 3.5, colours.front);
  };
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

heading(`gfsim sweep: ${data.tally}`, data.verdict.replaceAll("--set ", ""), [
  [whole(data.points), "points"],
  ...Object.entries(data.rows).map(([status, count]) => [whole(count), `rows ${status}`]),
]);
if (data.rated < data.points) notes(main, [`${counted(data.points - data.rated, "point")} did not finish on every trace, and are left out below. The CSV has the reasons.`]);
if (data.plotted.length < data.rated) notes(main, [`The plots show ${whole(data.plotted.length)} of ${counted(data.rated, "point")}, spread evenly by rank, and the whole Pareto front.`]);
if (data.rated > 0) {
  if (hasCosts) frontCard();
  pointTable(card(main, "Best points", "With their cycles on each trace."), data.best);
  if (keys.length > 0) [effectCard, explorerCard, reversalCard].forEach((add) => add());
}
const configDetails = card(main, "Config").append("details");
configDetails.append("summary").text("Every key, before any is varied");
configDetails.append("pre").attr("class", "code scroll").text(data.config);

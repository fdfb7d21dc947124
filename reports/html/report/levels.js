// How full each queue and store was, over time and as a histogram, from what meters.cpp wrote.

const CHART = { left: 44, right: 16, gap: 24, histogramWidth: 84, height: 54, top: 8, bottom: 20 };
const CHARTS_AT_FIRST = 9;

const twoPlaces = d3.format(",.2~f");
const pressure = ({ mean, capacity }) => mean / capacity;

async function unpackLevels({ names, capacities }, packed) {
  const input = await Unpacker.of(packed);
  const [binCycles, bins] = [input.number(), input.number()];
  return names.map((name, i) => {
    const [peak, cyclesFull, bucketLevels] = [input.number(), input.number(), input.number()];
    const histogram = input.list(() => input.number());
    const values = d3.range(bins).map(() => input.number() / 100);
    const mean = input.number() / 1e6;
    return { name, capacity: capacities[i], peak, mean, full: cyclesFull / (d3.sum(histogram) || 1), bucketLevels, histogram, binCycles, values };
  });
}

const levelText = ({ mean, peak, capacity, full }) => `mean ${twoPlaces(mean)}, peak ${whole(peak)} of ${whole(capacity)}, full ${percent(full)} of the time`;

function overTimeChart(svg, width, { begin, end }, { name, values, binCycles, top }, colour) {
  const plot = svg.append("g").attr("transform", `translate(${CHART.left},${CHART.top})`);
  const x = d3.scaleLinear().domain([begin, end]).range([0, width]);
  const y = d3.scaleLinear().domain([0, top]).range([CHART.height, 0]);
  const startOf = (bin) => Math.min(end, begin + bin * binCycles);
  const area = d3.area().curve(d3.curveStepAfter).x((_, bin) => x(startOf(bin))).y0(y(0)).y1(y);
  plot.append("rect").attr("class", "frame").attr("width", width).attr("height", CHART.height);
  plot.append("path").attr("d", area([...values, values.at(-1) ?? 0])).style("fill", colour);
  plot.append("g").call(d3.axisLeft(y).tickValues([0, top]).tickFormat(shortNumber).tickSize(2));
  const ticks = d3.axisBottom(x).tickValues(x.ticks(width / 90).filter(Number.isInteger)).tickFormat(d3.format(".5~s")).tickSize(2);
  plot.append("g").attr("transform", `translate(0,${CHART.height})`).call(ticks);
  const surface = plot.append("rect").attr("width", x(startOf(values.length))).attr("height", CHART.height).attr("fill", "transparent");
  if (values.length > 0) readout(surface, `${name}, over time`, values.length, (bin) => `${twoPlaces(values[bin])} from cycle ${whole(startOf(bin))}`);
}

function histogramChart(plot, { name, histogram, bucketLevels, peak }, colour) {
  const x = d3.scaleBand().domain(d3.range(histogram.length)).range([0, CHART.histogramWidth]).paddingInner(histogram.length > 20 ? 0 : 0.15);
  const y = d3.scaleLinear().domain([0, d3.max(histogram)]).range([0, CHART.height]);
  const lastOf = (bucket) => Math.min(peak, (bucket + 1) * bucketLevels - 1);
  const height = (bucket) => (histogram[bucket] > 0 ? Math.max(1, y(histogram[bucket])) : 0);
  const bars = plot.selectAll("rect").data(x.domain().filter(height)).join("rect").style("fill", colour);
  bars.attr("x", x).attr("width", x.bandwidth()).attr("y", (bucket) => CHART.height - height(bucket)).attr("height", height);
  const ticks = d3.axisBottom(x).tickValues([0, histogram.length - 1]).tickFormat((bucket) => shortNumber(bucket ? lastOf(bucket) : 0)).tickSize(2);
  plot.append("g").attr("transform", `translate(0,${CHART.height})`).call(ticks);
  const levels = (bucket) => (bucketLevels === 1 ? bucket : `${whole(bucket * bucketLevels)} to ${whole(lastOf(bucket))}`);
  const surface = plot.append("rect").attr("width", CHART.histogramWidth).attr("height", CHART.height).attr("fill", "transparent");
  readout(surface, `${name}, histogram`, histogram.length, (bucket) => `${levels(bucket)} held in ${percent(histogram[bucket] / d3.sum(histogram))} of the cycles`);
}

function levelCharts(parent, run, level) {
  const figure = parent.append("div");
  figure.append("h3").text(level.name);
  figure.append("p").attr("class", "muted").text(levelText(level));
  fitted(figure, (box, width) => {
    const { left, right, gap, histogramWidth, height, top, bottom } = CHART;
    const svg = box.append("svg").attr("width", width).attr("height", top + height + bottom);
    const colour = pressureColour(pressure(level));
    overTimeChart(svg, width - left - gap - histogramWidth - right, run.shown, { ...level, top: level.peak }, colour);
    histogramChart(svg.append("g").attr("transform", `translate(${width - histogramWidth - right},${top})`), level, colour);
  });
  return figure;
}

function drawLevels(parent, run, levels) {
  const used = levels.filter(({ peak }) => peak > 0).sort((a, b) => pressure(b) - pressure(a) || b.peak / b.capacity - a.peak / a.capacity);
  const grid = parent.text("").append("div").attr("class", "charts");
  // A few at a time, since a chip has thousands.
  const drawFrom = (first, count) => {
    const figures = used.slice(first, first + count).map((level) => levelCharts(grid, run, level));
    const left = used.length - first - count;
    if (left > 0) moreButton(parent, Math.min(left, 60), () => drawFrom(first + count, 60));
    return figures[0];
  };
  if (used.length < levels.length) parent.append("p").attr("class", "muted").text(`${whole(levels.length - used.length)} others were empty at the end of every cycle.`);
  drawFrom(0, CHARTS_AT_FIRST);
}

// The levels of each copy of a graph are packed apart. Those of a chip's core are known by their names.
function levelChoices(run) {
  const { all, cores } = run.shown.levels;
  const ofChip = [...new Set(run.lanes.map(({ core }) => core))].filter(Boolean);
  const first = cores.length > 0 ? "all cores: their mean, and the highest peak" : "the whole machine";
  return { ofChip, choices: [{ name: first, packed: all }, ...cores, ...ofChip.map((core) => ({ name: core, packed: all, core }))] };
}

function levelCards(parent, run) {
  const { ofChip, choices } = levelChoices(run);
  const { blocks, gaugeOwners, queues } = run.shown.topology;
  const isLarge = ofChip.length > 2;
  // They are full as long as there is input, and on a large chip they would hide all others.
  const inputs = isLarge ? queues.flatMap(([from], i) => (blocks[from][1] === "source" ? gaugeOwners.length + i : [])) : [];
  const leftOut = new Set([...run.lanes.map(({ level }) => level), ...inputs]);
  const order = `Fullest first${isLarge ? ", without those of the sources" : ""}.`;
  const section = card(parent, "Queues", `${order} Left: what each held over time. Right: how often it held each amount.`).classed("queues", true);
  const controls = section.append("div").attr("class", "controls");
  const charts = section.append("div");
  const diagram = card(parent, "Topology").classed("topology", true).append("div");
  let latest;
  const show = async (index) => {
    const { packed, core } = (latest = choices[index]);
    const levels = await unpackLevels(run.shown.levels, packed);
    if (latest !== choices[index]) return;
    drawLevels(charts, run, levels.filter(({ name }, i) => !leftOut.has(i) && (!core || belongsTo(name, core))));
    // One core of a large chip stands for all, beside what they share.
    const drawn = isLarge ? (core ?? ofChip[0]) : "";
    drawTopology(diagram, run, levels, (name) => !isLarge || !ofChip.some((other) => other !== drawn && belongsTo(name, other)), drawn);
  };
  if (choices.length > 1) labelledSelect(controls, "Core", choices.map(({ name }) => name), show);
  show(0);
}

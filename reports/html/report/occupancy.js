// How full each stage was, over time and as a histogram.

const CHART = { left: 34, timeWidth: 232, gap: 16, histogramWidth: 104, height: 54, top: 5, bottom: 18 };
const PIPELINE_ORDER = ["fetched", "rob", "allocated", "tags", "renamed", "dispatched", "window", "issued", "engine", "completed"];

const twoPlaces = d3.format(",.2~f");

function levelText({ name, mean, peak, capacity, full }) {
  return `${name}\nmean ${twoPlaces(mean)} and peak ${whole(peak)} of ${whole(capacity)}\nfull in ${percent(full)} of the cycles`;
}

function overTimeChart(plot, { begin, end }, level, colour) {
  const { overTime, binCycles, bucketLevels, histogram, capacity } = level;
  const x = d3.scaleLinear().domain([begin, end]).range([0, CHART.timeWidth]);
  const top = Math.max(1, Math.min(capacity, histogram.length * bucketLevels - 1));
  const y = d3.scaleLinear().domain([0, top]).range([CHART.height, 0]);
  const area = d3.area().curve(d3.curveStepAfter).x((_, bin) => x(Math.min(end, begin + bin * binCycles))).y0(y(0)).y1(y);
  const frame = plot.append("rect").attr("width", CHART.timeWidth).attr("height", CHART.height).attr("fill", "#f3f5f8");
  plot.append("path").attr("d", area([...overTime, overTime.at(-1)])).attr("fill", colour).attr("pointer-events", "none");
  plot.append("g").call(d3.axisLeft(y).tickValues([0, top]).tickFormat(d3.format("~s")).tickSize(2));
  const ticks = d3.axisBottom(x).tickValues(x.ticks(3).filter(Number.isInteger)).tickFormat(d3.format(".4~s")).tickSize(2);
  plot.append("g").attr("transform", `translate(0,${CHART.height})`).call(ticks);
  tooltip(frame, (event) => {
    const bin = Math.floor((x.invert(event.clientX - frame.node().getBoundingClientRect().left) - begin) / binCycles);
    return bin in overTime ? `${twoPlaces(overTime[bin])} from cycle ${whole(begin + bin * binCycles)}` : "";
  });
}

function histogramChart(plot, { histogram, bucketLevels, capacity }, colour) {
  const x = d3.scaleBand().domain(d3.range(histogram.length)).range([0, CHART.histogramWidth]).paddingInner(histogram.length > 20 ? 0 : 0.15);
  const y = d3.scaleLinear().domain([0, d3.max(histogram)]).range([0, CHART.height]);
  const lastOf = (bucket) => Math.min(capacity, (bucket + 1) * bucketLevels - 1);
  const height = (bucket) => (histogram[bucket] > 0 ? Math.max(1, y(histogram[bucket])) : 0);
  const bars = plot.selectAll("rect").data(x.domain().filter(height)).join("rect").attr("fill", colour);
  bars.attr("x", x).attr("width", x.bandwidth()).attr("y", (bucket) => CHART.height - height(bucket)).attr("height", height);
  const levels = (bucket) => (bucketLevels === 1 ? bucket : `${bucket * bucketLevels} to ${lastOf(bucket)}`);
  tooltip(bars, (_, bucket) => `${levels(bucket)} held in ${percent(histogram[bucket] / d3.sum(histogram))} of the cycles`);
  const ticks = d3.axisBottom(x).tickValues([0, histogram.length - 1]).tickFormat((bucket) => (bucket ? lastOf(bucket) : 0)).tickSize(2);
  plot.append("g").attr("transform", `translate(0,${CHART.height})`).call(ticks);
}

function levelCharts(parent, run, level) {
  const colour = engineColours[Object.keys(engineColours).find((engine) => level.name.includes(engine))] ?? "#7b4fb5";
  const figure = parent.append("div");
  const title = figure.append("h3").text(level.name);
  title.append("span").attr("class", "muted").style("font-weight", 400).text(` mean ${twoPlaces(level.mean)} of ${whole(level.capacity)}, full ${percent(level.full)}`);
  const { left, timeWidth, gap, histogramWidth, height, top, bottom } = CHART;
  const svg = figure.append("svg").attr("width", left + timeWidth + gap + histogramWidth + 14).attr("height", top + height + bottom);
  overTimeChart(svg.append("g").attr("transform", `translate(${left},${top})`), run.shown, level, colour);
  histogramChart(svg.append("g").attr("transform", `translate(${left + timeWidth + gap},${top})`), level, colour);
}

function occupancyCard(parent, run) {
  const MOST_AT_FIRST = 48;
  const { levels } = run.shown;
  const averaged = levels[0].binCycles > 1 ? `, as the mean of each ${whole(levels[0].binCycles)} cycles` : "";
  const section = card(parent, "Occupancy", `In pipeline order, over ${scope(run)}. Left: what a stage held over time${averaged}. Right: how often it held each amount.`);
  const rank = ({ name }) => (PIPELINE_ORDER.findIndex((stage) => name.startsWith(stage)) + 1 || PIPELINE_ORDER.length + 1);
  const ordered = [...levels].sort((a, b) => rank(a) - rank(b));
  const used = ordered.filter((level) => level.peak > 0);
  const grid = section.append("div").attr("class", "levels");
  const draw = (list) => list.forEach((level) => levelCharts(grid, run, level));
  draw(used.slice(0, MOST_AT_FIRST));
  if (used.length > MOST_AT_FIRST) moreButton(section, used.length - MOST_AT_FIRST, () => draw(used.slice(MOST_AT_FIRST)));
  const empty = ordered.filter((level) => level.peak === 0).map((level) => level.name);
  if (empty.length > 0) section.append("p").attr("class", "muted").text(`Empty at the end of every cycle: ${empty.join(", ")}.`);
}

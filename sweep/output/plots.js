// Plots of dots for the page of a sweep. An axis is a `scale` with a `label`, `ticks()` and `format(tick)`.

const LETTER_WIDTH = 7.5;
const plain = (value) => (value >= 1e10 ? d3.format(".3~s") : d3.format(",.10~r"))(value);

// Those of the ticks that leave each other `room` pixels for a label.
function thinned(ticks, scale, room) {
  const kept = [];
  for (const tick of ticks) if (kept.length === 0 || Math.abs(scale(tick) - scale(kept.at(-1))) >= room) kept.push(tick);
  return kept;
}

function logTicks([low, high], base) {
  const ticks = [];
  for (let power = base ** Math.floor(Math.log(low) / Math.log(base)); power <= high; power *= base) {
    ticks.push(...(base === 10 && high / low < 1000 ? [1, 2, 5] : [1]).map((step) => step * power));
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

// It is logarithmic if most of the values would otherwise pile up at its low end.
function numberAxis(label, values, fromZero = false) {
  const [low, high] = d3.extent(values);
  if (low > 0 && high >= 8 * low && d3.median([...new Set(values)]) < low + (high - low) / 4) {
    const base = values.every((value) => Number.isInteger(Math.log2(value))) ? 2 : 10;
    return { label: `${label} (log scale)`, scale: d3.scaleLog().domain([low, high]), ticks: () => logTicks([low, high], base), format: plain };
  }
  const scale = d3.scaleLinear().domain([fromZero ? 0 : low, high]).nice();
  const fits = (tick) => Number.isInteger(tick) || !values.every(Number.isInteger);
  return { label, scale, ticks: () => scale.ticks(8).filter(fits), format: plain };
}

function wordAxis(label, words) {
  const scale = d3.scalePoint().domain(words).padding(0.5);
  return { label, scale, ticks: () => scale.domain(), format: String };
}

function slowdownAxis(slowdowns) {
  const high = Math.max(d3.max(slowdowns), 1.01);
  if (high >= 5) {
    return { label: "slowdown (log scale)", scale: d3.scaleLog().domain([1, high]), ticks: () => logTicks([1, high], 10), format: (tick) => `${plain(tick)}×` };
  }
  const scale = d3.scaleLinear().domain([1, high]).nice();
  return { label: "slowdown", scale, ticks: () => scale.ticks(6), format: (tick) => d3.format("+,.2~%")(tick - 1) };
}

// Gives the scales their ranges.
function drawAxes(svg, width, height, x, y) {
  const widest = (axis, ticks) => LETTER_WIDTH * d3.max(ticks, (tick) => axis.format(tick).length);
  y.scale.range([height - 46, 26]);
  const rows = thinned(y.ticks(), y.scale, 22);
  const left = widest(y, rows) + 10;
  const room = widest(x, x.ticks()) + 8;
  const overhang = x.scale.padding ? 10 : Math.max(10, room / 2);
  x.scale.range([left + 10, width - overhang]);
  const grid = svg.append("g").attr("transform", `translate(${left},0)`);
  grid.call(d3.axisLeft(y.scale).tickValues(rows).tickFormat(y.format).tickSize(left - width));
  grid.selectAll("line").style("stroke", "var(--line)");
  grid.select(".domain").remove();
  const columnTicks = thinned(x.ticks(), x.scale, room);
  svg.append("g").attr("class", "x").attr("transform", `translate(0,${height - 38})`).call(d3.axisBottom(x.scale).tickValues(columnTicks).tickFormat(x.format));
  svg.append("text").attr("x", width).attr("y", height - 4).attr("text-anchor", "end").text(x.label);
  svg.append("text").attr("y", 12).text(y.label);
}

// Tells of the dot nearest to the pointer, and of one after another with the arrow keys.
function makeReadable(svg, label, dots) {
  const element = svg.attr("tabindex", 0).attr("role", "slider").attr("aria-label", label).node();
  const ring = svg.append("circle").attr("class", "ring").attr("r", 9).style("fill", "none");
  let at = 0;
  const announce = () => svg.attr("aria-valuemin", 0).attr("aria-valuemax", dots.length - 1).attr("aria-valuenow", at).attr("aria-valuetext", dots[at].describe());
  const show = (index) => {
    at = Math.max(0, Math.min(dots.length - 1, index));
    const { left, top } = element.getBoundingClientRect();
    announce();
    ring.attr("cx", dots[at].x).attr("cy", dots[at].y).style("stroke", "var(--ink)");
    showTip(dots[at].describe(), left + dots[at].x, top + dots[at].y);
  };
  const hide = () => {
    ring.style("stroke", null);
    showTip(null);
  };
  announce();
  element.addEventListener("mousemove", ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    const distances = dots.map(({ x, y }) => Math.hypot(left + x - clientX, top + y - clientY));
    show(distances.lastIndexOf(d3.min(distances)));
  });
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -dots.length, End: dots.length }[event.key];
    if (!step) return;
    event.preventDefault();
    show(at + step);
  });
  element.addEventListener("focus", () => show(at));
  for (const type of ["mouseleave", "blur"]) element.addEventListener(type, hide);
}

// Each series has `items` with their `x(item)` and `y(item)`, a `colour`, a `radius` and `describe(item)`. With a
// `curve` it is joined by a line. Later series lie on top. `decorate(svg)` draws below them all.
function dotPlot(parent, { height, x, y, series, decorate = () => {} }) {
  fitted(parent, (box, width) => {
    const svg = box.append("svg").attr("width", width).attr("height", height);
    drawAxes(svg, width, height, x, y);
    decorate(svg);
    const all = series.flatMap((one) => {
      const dots = one.items.map((item) => ({ x: x.scale(one.x(item)), y: y.scale(one.y(item)), describe: () => one.describe(item) }));
      if (one.curve) svg.append("path").attr("d", d3.line().curve(one.curve)(dots.map((dot) => [dot.x, dot.y]))).style("fill", "none").style("stroke", one.colour);
      const group = svg.append("g").attr("class", "dots").style("fill", one.colour).style("fill-opacity", 0.85);
      group.selectAll("circle").data(dots).enter().append("circle").attr("cx", (dot) => dot.x).attr("cy", (dot) => dot.y).attr("r", one.radius);
      return dots;
    });
    makeReadable(svg, `${y.label} against ${x.label}`, all.sort((a, b) => a.x - b.x || b.y - a.y));
  });
}

// What a kernel asks of the machine: the roofline, the traffic on each link, and on-chip memory.

const kibibytes = (bytes) => `${d3.format(",.1~f")(bytes / 1024)} KiB`;
const shortNumber = (value) => (value >= 1000 ? d3.format(".3~s") : threeDigits)(value);

function drawRoofline(box, width, { intensity, rate, peakMacs, roofs }, description) {
  const [height, left, right, top, bottom] = [250, 58, 14, 22, 40];
  const ridges = roofs.map(({ peak }) => peakMacs / peak);
  const [least, most] = d3.extent([intensity, ...ridges]);
  const x = d3.scaleLog().domain([least / 30, most * 10]).range([left, width - right]);
  const lowest = d3.min([rate / 2, ...roofs.map(({ peak }) => peak * x.domain()[0])]);
  const y = d3.scaleLog().domain([lowest, 1.3 * Math.max(peakMacs, rate)]).range([height - bottom, top]);
  const decades = (scale) => scale.ticks().filter((tick) => Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) < 1e-9);
  const svg = box.append("svg").attr("width", width).attr("height", height).attr("role", "img").attr("aria-label", description);
  svg.append("g").attr("transform", `translate(0,${height - bottom})`).call(d3.axisBottom(x).tickValues(decades(x)).tickFormat(shortNumber));
  svg.append("g").attr("transform", `translate(${left},0)`).call(d3.axisLeft(y).tickValues(decades(y)).tickFormat(shortNumber));
  const label = (text, at, anchor) => svg.append("text").attr("x", at[0]).attr("y", at[1]).attr("text-anchor", anchor).text(text);
  label("multiply-accumulates a byte", [(left + width) / 2, height - 4], "middle");
  label("multiply-accumulates a cycle", [0, 12], "start");
  const line = (points, colour) => svg.append("path").attr("d", d3.line()(points.map(([a, b]) => [x(a), y(b)]))).attr("fill", "none").attr("stroke-width", 2).style("stroke", colour);
  const [first, last] = x.domain();
  for (const { peak, colour } of roofs) line([[first, peak * first], [peakMacs / peak, peakMacs]], colour);
  line([[d3.min(ridges) ?? first, peakMacs], [last, peakMacs]], "var(--ink)");
  svg.append("circle").attr("cx", x(intensity)).attr("cy", y(rate)).attr("r", 6).style("fill", "var(--bad)");
  label("this run", [x(intensity) + 10, y(rate) + 16], "start").style("fill", "var(--ink)");
}

function rooflineCard(parent, { kernel, cycles, shown, explanation }) {
  const { macs, bytes, peakMacs, peakBytes } = kernel;
  if (!explanation || cycles === 0 || peakMacs + peakBytes === 0) return;
  const ofPeak = (rate, peak) => (peak > 0 ? `, ${percent(rate / peak)} of ${whole(peak)}` : "");
  const work = `${threeDigits(macs / cycles)} multiply-accumulates a cycle${ofPeak(macs / cycles, peakMacs)} at 16 bits`;
  const traffic = `${threeDigits(bytes / cycles)} bytes of global memory a cycle${ofPeak(bytes / cycles, peakBytes)}`;
  const description = `The run does ${macs > 0 ? work : "no multiply-accumulates"}, and moves ${traffic}.`;
  const section = card(parent, "Roofline", description).classed("roofline", true);
  if (macs === 0 || bytes === 0 || peakMacs === 0) {
    // It lies off the logarithmic axes, and only one roof can limit it.
    const limits = [["arithmetic", macs, peakMacs], ["global memory", bytes, peakBytes]].filter(([, , peak]) => peak > 0);
    return table(section, limits, [
      { title: "roof", text: ([name]) => name },
      { title: "reached", kind: "number", text: ([, sum, peak]) => percent(sum / cycles / peak) },
      { title: "", draw: (cell, [, sum, peak]) => bar(cell, [[sum / cycles / peak, "var(--bad)"]]) },
    ]);
  }
  // Links with one bandwidth share a roof.
  const namesByPeak = new Map(peakBytes > 0 ? [[peakBytes, []]] : []);
  for (const { name, peak } of shown?.traffic ?? []) if (peak > 0) namesByPeak.set(peak, [...(namesByPeak.get(peak) ?? []), name]);
  const roofs = [...namesByPeak].map(([peak, names], i) => ({ name: names.join(", ") || "global memory", peak, colour: KIND_HUES[(i + 2) % KIND_HUES.length] }));
  if (roofs.length > 1) section.select("p").text(`${description} A link's roof holds only if all of those bytes cross it.`);
  fitted(section, (box, width) => drawRoofline(box, width, { intensity: macs / bytes, rate: macs / cycles, peakMacs, roofs }, description));
  legend(section, [[`${whole(peakMacs)} a cycle`, "var(--ink)"], ...roofs.map(({ name, peak, colour }) => [`${name}: ${whole(peak)} bytes a cycle`, colour])]);
}

function trafficCard(parent, run) {
  const { traffic, begin, end } = run.shown;
  if (traffic.length === 0) return;
  const section = card(parent, "Traffic", `Bytes a cycle on each link over ${scope(run)}, as the mean of each ${counted(traffic[0].binCycles, "cycle")}.`).classed("traffic", true);
  for (const { name, peak, binCycles, bytes } of traffic) {
    const rates = bytes.slice(0, Math.ceil((end - begin) / binCycles)).map((sum, bin) => sum / Math.min(binCycles, end - begin - bin * binCycles));
    const mean = d3.sum(bytes) / (end - begin);
    const title = section.append("h3").text(name);
    const ofPeak = peak > 0 ? `, ${percent(mean / peak)} of ${whole(peak)}` : "";
    title.append("span").attr("class", "muted").style("font-weight", 400).text(` ${counted(d3.sum(bytes), "byte")}; ${threeDigits(mean)} a cycle${ofPeak}`);
    fitted(section, (box, width) => {
      const plot = box.append("svg").attr("width", width).attr("height", CHART.height + CHART.top + CHART.bottom);
      const series = { name: `${name}, bytes a cycle`, values: rates, binCycles, top: Math.max(1, peak, ...rates) };
      overTimeChart(plot, width - CHART.left - CHART.right, run.shown, series, "var(--accent)");
    });
  }
}

function memoryCard(parent, { kernel }) {
  if (kernel.memories.length === 0) return;
  const section = card(parent, "On-chip memory", `Up to the end of the highest tile on any core, against the size on ${kernel.sizesOf}.`);
  const colour = ({ peak, size }) => (peak > size ? "var(--bad)" : "var(--accent)");
  table(section, kernel.memories, [
    { title: "memory", text: ({ name }) => name },
    { title: "used", kind: "number", text: ({ peak }) => kibibytes(peak) },
    { title: "size", kind: "number", text: ({ size }) => (size > 0 ? kibibytes(size) : "unknown") },
    { title: "share", kind: "number", text: ({ peak, size }) => (size > 0 ? percent(peak / size) : "") },
    { title: "", draw: (cell, memory) => memory.size > 0 && bar(cell, [[memory.peak / memory.size, colour(memory)]]) },
  ]);
}

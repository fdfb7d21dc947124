// The blocks of a core, and the queues between them coloured by pressure.

const DIAGRAM = { blockWidth: 112, pitch: 212, line: 17, header: 30, gap: 18, detour: 17 };

// Each block's column is its distance along queues from the source.
function assignColumns(blocks, queues) {
  const reached = blocks.filter((block) => block.kind === "source");
  for (const block of reached) block.column = 0;
  for (const block of reached) {
    for (const { to } of queues.filter(({ from }) => from === block)) {
      if (reached.includes(to)) continue;
      to.column = block.column + 1;
      reached.push(to);
    }
  }
  // A sink hangs below the block beside it, so that the main line stays straight.
  return reached.sort((a, b) => (a.kind === "sink") - (b.kind === "sink"));
}

function layOutTopology({ topology, shown, lanes }) {
  const blocks = topology.blocks.map((block) => ({ ...block, gauges: [], inputs: [], outputs: [], detours: [] }));
  topology.gaugeOwners.forEach((owner, i) => blocks[owner].gauges.push(shown.levels[i]));
  const level = (i) => shown.levels[topology.gaugeOwners.length + i];
  const queues = topology.queues.map((queue, i) => ({ ...queue, from: blocks[queue.from], to: blocks[queue.to], level: level(i) }));
  const ordered = assignColumns(blocks, queues);
  for (const queue of queues) {
    queue.forward = queue.to.column === queue.from.column + 1;
    (queue.forward ? queue.from.outputs : queue.from.detours).push(queue);
    (queue.forward ? queue.to.inputs : queue.to.detours).push(queue);
  }
  // Lanes keep the order of their gauges.
  const laneNumbers = new Map(lanes.map(({ name }, i) => [name, i]));
  const laneOf = (queue) => laneNumbers.get(queue.level.name.split(".").at(-1)) ?? 0;
  const backward = queues.filter((queue) => !queue.forward).sort((a, b) => a.from.column - a.to.column - (b.from.column - b.to.column));
  const top = 12 + DIAGRAM.detour * backward.length;
  const bottoms = [];
  for (const block of ordered) {
    for (const ports of [block.inputs, block.outputs]) ports.sort((a, b) => (a.to.kind === "sink") - (b.to.kind === "sink") || laneOf(a) - laneOf(b));
    block.x = 2 + block.column * DIAGRAM.pitch;
    block.y = bottoms[block.column] ?? top;
    block.height = DIAGRAM.header + DIAGRAM.line * Math.max(block.gauges.length, block.inputs.length, block.outputs.length);
    bottoms[block.column] = block.y + block.height + DIAGRAM.gap;
  }
  backward.forEach((queue, i) => (queue.y = top - DIAGRAM.detour * (i + 1) + 3));
  return { blocks, queues, width: (bottoms.length - 1) * DIAGRAM.pitch + DIAGRAM.blockWidth + 4, height: d3.max(bottoms) };
}

// A queue that runs against the flow takes a detour over the blocks.
function routeOf(queue) {
  const { from, to } = queue;
  if (queue.forward) {
    const port = (block, ports) => block.y + DIAGRAM.header + DIAGRAM.line * (ports.indexOf(queue) + 0.3);
    const [source, target] = [[from.x + DIAGRAM.blockWidth, port(from, from.outputs)], [to.x - 6, port(to, to.inputs)]];
    return { path: d3.linkHorizontal()({ source, target }), tip: [to.x, target[1], 0], label: [(source[0] + target[0]) / 2 + 2, target[1] - 4] };
  }
  const port = (block) => block.x + (DIAGRAM.blockWidth * (block.detours.indexOf(queue) + 1)) / (block.detours.length + 1);
  return { path: `M${port(from)},${from.y}V${queue.y}H${port(to)}V${to.y - 6}`, tip: [port(to), to.y, 90], label: [(port(from) + port(to)) / 2, queue.y - 4] };
}

const pressure = ({ mean, capacity }) => mean / capacity;

function drawQueue(svg, queue) {
  const { path, tip, label } = routeOf(queue);
  const colour = pressureColour(pressure(queue.level));
  const group = svg.append("g").attr("class", "queue");
  group.append("path").attr("d", path).attr("fill", "none").attr("stroke", colour).attr("stroke-width", 2 + 2 * pressure(queue.level));
  group.append("path").attr("d", "M0,0L-8,-4.5V4.5Z").attr("fill", colour).attr("transform", `translate(${tip[0]},${tip[1]}) rotate(${tip[2]})`);
  group.append("text").attr("x", label[0]).attr("y", label[1]).attr("text-anchor", "middle").attr("fill", "#5f6b7a").style("font-size", "9px").text(queue.level.name);
  tooltip(group, () => `${levelText(queue.level)}\nlatency ${queue.latency}, rate ${queue.rate}`);
}

function drawBlock(svg, block) {
  const group = svg.append("g").attr("transform", `translate(${block.x},${block.y})`);
  group.append("rect").attr("width", DIAGRAM.blockWidth).attr("height", block.height).attr("rx", 6).attr("fill", "#f8f9fb").attr("stroke", "#aab4c2");
  tooltip(group.append("text").attr("x", 8).attr("y", 17).style("font-weight", 700).text(block.kind), () => block.path);
  block.gauges.forEach((level, i) => {
    const gauge = group.append("g").attr("transform", `translate(6,${DIAGRAM.header - 4 + i * DIAGRAM.line})`);
    const fill = (share, colour) => gauge.append("rect").attr("width", share * (DIAGRAM.blockWidth - 12)).attr("height", DIAGRAM.line - 2).attr("fill", colour);
    fill(1, "#e9edf2");
    fill(pressure(level), d3.interpolateRgb(pressureColour(pressure(level)), "white")(0.35));
    gauge.append("text").attr("x", 3).attr("y", 11).style("font-size", "9px").text(level.name);
    tooltip(gauge, () => levelText(level));
  });
}

function topologyCard(parent, run) {
  const section = card(parent, "Topology", `Pressure is how full a queue, or a store inside a block, was on average over ${scope(run)}.`);
  const { blocks, queues, width, height } = layOutTopology(run);
  const svg = section.append("div").attr("class", "scroll").style("max-height", "640px").append("svg");
  svg.attr("viewBox", `0 0 ${width} ${height}`).style("min-width", "900px");
  for (const queue of queues) drawQueue(svg, queue);
  for (const block of blocks) drawBlock(svg, block);
  legend(section, [["empty", 0], ["half full", 0.5], ["full", 1]].map(([label, share]) => [label, pressureColour(share)]));
}

// The blocks of a graph, and the queues between them coloured by how full they were.

const DIAGRAM = { blockWidth: 136, pitch: 260, line: 19, header: 30, gap: 18, detour: 19, letters: 20 };
const [MOST_BLOCKS_DRAWN, MOST_STORES_DRAWN] = [300, 16];

// Each block's column is its distance along queues from a source.
function assignColumns(blocks) {
  const reached = new Set(blocks.filter(({ kind }) => kind === "source"));
  for (const block of reached) block.column = 0;
  for (const start of [null, ...blocks]) {
    if (start && reached.has(start)) continue;
    if (start) reached.add(Object.assign(start, { column: 0 }));
    for (const block of reached) {
      for (const next of block.successors.filter((one) => !reached.has(one))) reached.add(Object.assign(next, { column: block.column + 1 }));
    }
  }
  // A sink hangs below the block beside it, so that the main line stays straight.
  return [...reached].sort((a, b) => (a.kind === "sink") - (b.kind === "sink"));
}

function layOutTopology({ shown, lanes }, levels, isDrawn) {
  const { topology } = shown;
  const all = topology.blocks.map(([path, kind]) => ({ path, kind, gauges: [], inputs: [], outputs: [], detours: [], successors: [] }));
  topology.gaugeOwners.forEach((owner, i) => isDrawn(levels[i].name) && all[owner].gauges.push(levels[i]));
  const queues = [];
  topology.queues.forEach(([from, to, latency, rate], i) => {
    const queue = { from: all[from], to: all[to], latency, rate, level: levels[topology.gaugeOwners.length + i] };
    if (![queue.from.path, queue.to.path, queue.level.name].every(isDrawn)) return;
    // A queue from a block to itself is one of its stores.
    if (from === to) queue.from.gauges.push(queue.level);
    else queues.push(queue);
  });
  for (const block of all.filter(({ gauges }) => gauges.length > MOST_STORES_DRAWN)) {
    block.gauges = block.gauges.sort((a, b) => pressure(b) - pressure(a)).slice(0, MOST_STORES_DRAWN);
  }
  for (const { from, to } of queues) from.successors.push(to);
  const blocks = assignColumns(all.filter(({ path }) => isDrawn(path)));
  for (const queue of queues) {
    queue.forward = queue.to.column === queue.from.column + 1;
    (queue.forward ? queue.from.outputs : queue.from.detours).push(queue);
    (queue.forward ? queue.to.inputs : queue.to.detours).push(queue);
  }
  // Lanes keep the order of their gauges.
  const lastWord = (name) => name.split(".").at(-1);
  const laneNumbers = new Map(lanes.map(({ name }, i) => [lastWord(name), i]));
  const laneOf = (queue) => laneNumbers.get(lastWord(queue.level.name)) ?? 0;
  const backward = queues.filter((queue) => !queue.forward).sort((a, b) => a.from.column - a.to.column - (b.from.column - b.to.column));
  const top = 14 + DIAGRAM.detour * backward.length;
  const bottoms = [];
  for (const block of blocks) {
    for (const ports of [block.inputs, block.outputs]) ports.sort((a, b) => (a.to.kind === "sink") - (b.to.kind === "sink") || laneOf(a) - laneOf(b));
    block.x = 2 + block.column * DIAGRAM.pitch;
    block.y = bottoms[block.column] ?? top;
    block.height = DIAGRAM.header + DIAGRAM.line * Math.max(block.gauges.length, block.inputs.length, block.outputs.length);
    bottoms[block.column] = block.y + block.height + DIAGRAM.gap;
  }
  backward.forEach((queue, i) => (queue.y = top - DIAGRAM.detour * (i + 1) + 3));
  return { blocks, queues, width: (bottoms.length - 1) * DIAGRAM.pitch + DIAGRAM.blockWidth + 4, height: d3.max(bottoms) };
}

// A queue that does not lead to the next column takes a detour over the blocks.
function routeOf(queue) {
  const { from, to } = queue;
  if (queue.forward) {
    const port = (block, ports) => block.y + DIAGRAM.header + DIAGRAM.line * (ports.indexOf(queue) + 0.3);
    const [source, target] = [[from.x + DIAGRAM.blockWidth, port(from, from.outputs)], [to.x - 6, port(to, to.inputs)]];
    return { path: d3.linkHorizontal()({ source, target }), tip: [to.x, target[1], 0], label: [(source[0] + target[0]) / 2 + 2, target[1] - 5] };
  }
  const port = (block) => block.x + (DIAGRAM.blockWidth * (block.detours.indexOf(queue) + 1)) / (block.detours.length + 1);
  return { path: `M${port(from)},${from.y}V${queue.y}H${port(to)}V${to.y - 6}`, tip: [port(to), to.y, 90], label: [(port(from) + port(to)) / 2, queue.y - 5] };
}

// As many of a path's last words as fit.
function shortName(path) {
  const words = path.split(/(?<=[._])/);
  while (words.length > 1 && words.join("").length > DIAGRAM.letters) words.shift();
  return words.join("");
}

function described(group, text) {
  tooltip(group.attr("tabindex", -1).attr("role", "img").attr("aria-label", text), () => text);
}

function drawQueue(svg, queue) {
  const { path, tip, label } = routeOf(queue);
  const colour = pressureColour(pressure(queue.level));
  const group = svg.append("g").attr("class", "queue");
  group.append("path").attr("d", path).attr("fill", "none").attr("stroke", colour).attr("stroke-width", 2 + 2 * pressure(queue.level));
  group.append("path").attr("d", "M0,0L-8,-4.5V4.5Z").attr("fill", colour).attr("transform", `translate(${tip[0]},${tip[1]}) rotate(${tip[2]})`);
  group.append("text").attr("x", label[0]).attr("y", label[1]).attr("text-anchor", "middle").text(shortName(queue.level.name));
  described(group, `${queue.level.name}\n${levelText(queue.level)}\nlatency ${queue.latency}, rate ${queue.rate}`);
}

function drawBlock(svg, block) {
  const group = svg.append("g").attr("transform", `translate(${block.x},${block.y})`);
  group.append("rect").attr("class", "frame").attr("width", DIAGRAM.blockWidth).attr("height", block.height).attr("rx", 6).style("stroke", "var(--edge)");
  described(group.append("text").attr("x", 8).attr("y", 17).style("font-weight", 700).text(shortName(block.path)), `${block.path}: ${block.kind}`);
  block.gauges.forEach((level, i) => {
    const gauge = group.append("g").attr("transform", `translate(6,${DIAGRAM.header - 4 + i * DIAGRAM.line})`);
    const fill = (share, colour) => gauge.append("rect").attr("width", share * (DIAGRAM.blockWidth - 12)).attr("height", DIAGRAM.line - 2).style("fill", colour);
    fill(1, "var(--paper)");
    fill(Math.min(1, pressure(level)), pressureColour(pressure(level))).attr("opacity", 0.5);
    gauge.append("text").attr("x", 3).attr("y", 12).text(shortName(level.name));
    described(gauge, `${level.name}\n${levelText(level)}`);
  });
  for (const queue of [...block.outputs, ...block.detours.filter(({ from }) => from === block)]) drawQueue(svg, queue);
}

// The diagram is one stop of the Tab key, and the arrow keys go through its parts.
function walkWithArrows(svg) {
  const parts = svg.selectAll("[tabindex]").nodes();
  parts[0].setAttribute("tabindex", 0);
  svg.node().addEventListener("keydown", (event) => {
    const next = parts[parts.indexOf(event.target) + { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    event.target.setAttribute("tabindex", -1);
    next.setAttribute("tabindex", 0);
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    next.focus();
  });
}

// `isDrawn` picks blocks and queues by their names. If it picks those of one core, `core` is its name.
function drawTopology(parent, run, levels, isDrawn, core) {
  const remark = parent.text("").append("p").attr("class", "muted");
  const count = run.shown.topology.blocks.filter(([path]) => isDrawn(path)).length;
  if (count > MOST_BLOCKS_DRAWN) return remark.text(`${counted(count, "block")} are too many to draw.`);
  remark.text(`${core ? `${core}, and what the cores share. ` : ""}The colours say how full each queue, or store inside a block, was on average. A block shows its ${MOST_STORES_DRAWN} fullest stores at most.`);
  const { blocks, width, height } = layOutTopology(run, levels, isDrawn);
  const svg = scrollBox(parent).append("svg").attr("width", width).attr("height", height);
  for (const block of blocks) drawBlock(svg, block);
  walkWithArrows(svg);
  legend(parent, [["empty", 0], ["half full", 0.5], ["full", 1]].map(([label, share]) => [label, pressureColour(share)]));
}

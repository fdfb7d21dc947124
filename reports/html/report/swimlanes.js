// The rows of a timeline, and how they are painted.

// A row for each engine of each core, after one for the critical path. With many cores, the rows of all but
// the first are thin.
function layOutRows(run) {
  const { cores } = run.shown.timeline;
  const thin = Math.max(5, Math.min(24, Math.floor(520 / (cores.length * run.lanes.length))));
  const rows = [];
  let top = 0;
  const add = (row, height) => {
    rows.push({ ...row, top, height, layers: [] });
    top += height;
  };
  for (const { block, cycles } of cores) {
    const height = rows.length === 0 ? Math.max(thin, run.lanes.length <= 16 ? 24 : 12) : thin;
    if (run.explanation?.block === block) add({ block, cycles, name: "critical path", isPath: true }, 18);
    run.lanes.forEach(({ name, engine }, lane) => add({ block, cycles, name, engine, lane }, height));
    top += 4;
  }
  return rows;
}

const rowKey = (block, lane) => `${block}/${lane ?? "path"}`;

// Gives each row its `layers`: a colour, and the thousandths of each bin that it takes.
async function unpackOverview(run, rowsByKey) {
  const { bins, layers, thousandths } = run.shown.timeline.overview;
  const input = await Unpacker.of(thousandths);
  for (const { block, lane, emphasis, cause } of layers) {
    const row = rowsByKey.get(rowKey(block, lane));
    const colour = row.isPath ? causeColour(run.explanation.causes[cause]) : laneColour(row.engine, emphasis);
    const shares = new Uint16Array(bins).map(() => input.number());
    row.layers.unshift({ colour, shares });
  }
}

// Paints one row. What is too narrow to tell apart becomes a column, as high as its share of the pixel.
class RowPainter {
  constructor(context, row, x) {
    Object.assign(this, { context, row });
    this.width = x.range()[1];
    this.origin = x.domain()[0];
    this.scale = this.width / (x.domain()[1] - this.origin);
    this.height = row.height - (row.height > 8 ? 3 : 1);
    this.columns = new Map();
    context.fillStyle = "#f3f5f8";
    context.fillRect(0, row.top, this.pixel(row.cycles), this.height);
  }

  pixel(cycle) {
    return Math.max(0, Math.min(this.width, (cycle - this.origin) * this.scale));
  }

  cover(colour, begin, end, share = 1) {
    const [left, right] = [this.pixel(begin), this.pixel(end)];
    if (!this.columns.has(colour)) this.columns.set(colour, new Float32Array(this.width));
    const column = this.columns.get(colour);
    for (let at = Math.floor(left); at < right; at++) column[at] += share * (Math.min(right, at + 1) - Math.max(left, at));
  }

  slice(colour, begin, end, label, ink) {
    const left = this.pixel(begin);
    const width = this.pixel(end) - left;
    if (width < 3) return this.cover(colour, begin, end);
    this.context.fillStyle = colour;
    this.context.fillRect(left, this.row.top, width - 0.6, this.height);
    if (this.height < 12 || width < 30) return;
    const fitting = Math.floor((label.length * (width - 5)) / this.context.measureText(label).width);
    if (fitting < Math.min(label.length, 7)) return;
    this.context.fillStyle = ink;
    const text = fitting >= label.length ? label : `${label.slice(0, fitting - 2)}…`;
    this.context.fillText(text, left + 3, this.row.top + this.height / 2 + 0.5);
  }

  // The overview's bins, from a cycle on.
  averages({ begin, end, timeline }, from) {
    const { binCycles } = timeline.overview;
    const last = Math.min(end, this.origin + this.width / this.scale);
    for (const { colour, shares } of this.row.layers) {
      for (let bin = Math.floor((from - begin) / binCycles); begin + bin * binCycles < last; bin++) {
        const start = begin + bin * binCycles;
        if (shares[bin] > 0) this.cover(colour, Math.max(start, from), Math.min(start + binCycles, end), shares[bin] / 1000);
      }
    }
  }

  finish() {
    const filled = new Float32Array(this.width);
    for (const [colour, column] of this.columns) {
      this.context.fillStyle = colour;
      column.forEach((share, at) => {
        if (share === 0) return;
        const height = Math.min(this.height - filled[at], Math.max(0.7, share * this.height));
        filled[at] += height;
        this.context.fillRect(at, this.row.top + this.height - filled[at], 1, height);
      });
    }
  }
}

// Paints a chunk's instructions and path steps that start before `until`. `painterOf` gives a lane's painter,
// the path's for no lane, or nothing for a row that is out of sight.
function paintChunk(run, chunk, painterOf, [begin, until]) {
  const lanes = run.lanes.map(({ engine }, lane) => ({
    painter: painterOf(chunk.block, lane),
    colours: Object.fromEntries(EMPHASES.map((emphasis) => [emphasis, laneColour(engine, emphasis)])),
  }));
  const path = painterOf(chunk.block);
  const shortName = ({ name, engine, waiting }) => (!engine ? name : waiting ? `${engine} busy` : name.split(" ").at(-1));
  const causes = path ? run.explanation.causes.map((cause) => [shortName(cause), causeColour(cause)]) : [];
  for (const { lane, stamps, steps, opcode, emphasis } of chunk.instructions) {
    const { painter, colours } = lanes[lane];
    if (painter && stamps[START] < until && stamps[COMPLETE] > begin) {
      const ink = steps.length > 0 ? "white" : "#1c2430";
      painter.slice(colours[emphasis], stamps[START], Math.min(until, stamps[COMPLETE]), opcode.name, ink);
    }
    for (const step of path ? steps : []) {
      if (step.begin >= until || step.end <= begin) continue;
      const [name, colour] = causes[step.cause];
      path.slice(colour, step.begin, Math.min(until, step.end), name, "white");
    }
  }
}

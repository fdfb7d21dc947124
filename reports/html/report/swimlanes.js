// How the rows of a timeline are painted.

// Gives `layers`, by lane key: an emphasis or a cause, and the thousandths of each bin that it takes.
async function unpackOverview(run, layers) {
  const { overview } = run.shown.timeline;
  const input = await Unpacker.of(overview.thousandths);
  for (const [machine, lane, what] of overview.layers) {
    const key = laneKey(run, machine, lane);
    if (!layers.has(key)) layers.set(key, []);
    layers.get(key).unshift({ what, shares: new Uint16Array(overview.bins).map(() => input.number()) });
  }
}

// The colours of one frame.
class Paints {
  constructor() {
    for (const name of ["ink", "paper", "wash", "line", "bad"]) this[name] = themeColour(name);
    this.known = new Map();
  }

  // `what` is an emphasis, or on the path a cause.
  of(run, lane, what) {
    const key = lane === "path" ? `${run.index}/${what}` : `${what}:${run.lanes[lane].kind}`;
    if (!this.known.has(key)) {
      this.known.set(key, lane === "path" ? causeColour(run.explanation.causes[what]) : laneColour(run.lanes[lane].kind, what, this.paper));
    }
    return this.known.get(key);
  }
}

// Paints one row. What is too narrow to tell apart becomes a column, as high as its share of the pixel.
class RowPainter {
  constructor(context, paints, row, view) {
    Object.assign(this, { context, paints, row, view });
    this.height = ROW_HEIGHT - 3;
    this.columns = new Map();
    context.fillStyle = paints.wash;
    if (row.lanes.length > 0) context.fillRect(0, row.top, this.pixel(row.cycles), this.height);
  }

  pixel(cycle) {
    return Math.max(0, Math.min(this.view.width, this.view.pixelOf(cycle)));
  }

  cover(colour, begin, end, share = 1) {
    const [left, right] = [this.pixel(begin), this.pixel(end)];
    if (!this.columns.has(colour)) this.columns.set(colour, new Float32Array(this.view.width));
    const column = this.columns.get(colour);
    for (let at = Math.floor(left); at < right; at++) column[at] += share * (Math.min(right, at + 1) - Math.max(left, at));
  }

  slice(colour, begin, end, label) {
    const left = this.pixel(begin);
    const width = this.pixel(end) - left;
    if (width < 3) return this.cover(colour, begin, end);
    this.context.fillStyle = colour;
    this.context.fillRect(left, this.row.top, width - 0.6, this.height);
    if (width < 30) return;
    const fitting = Math.floor((label.length * (width - 5)) / this.context.measureText(label).width);
    if (fitting < Math.min(label.length, 6)) return;
    this.context.fillStyle = inkOn(colour);
    this.context.fillText(fitting >= label.length ? label : `${label.slice(0, fitting - 2)}…`, left + 3, this.row.top + this.height / 2 + 0.5);
  }

  // The overview's bins, from a cycle on. The lanes of a closed core share the row's height.
  averages(layers, from) {
    const { run, machine, lanes } = this.row;
    const { begin, end, timeline } = run.shown;
    const { binCycles } = timeline.overview;
    for (const lane of lanes) {
      for (const { what, shares } of layers.get(laneKey(run, machine, lane)) ?? []) {
        const colour = this.paints.of(run, lane, what);
        for (let bin = Math.floor((from - begin) / binCycles); begin + bin * binCycles < Math.min(end, this.view.end); bin++) {
          const start = begin + bin * binCycles;
          if (shares[bin] > 0) this.cover(colour, Math.max(start, from), Math.min(start + binCycles, end), shares[bin] / 1000 / lanes.length);
        }
      }
    }
  }

  finish() {
    const filled = new Float32Array(this.view.width);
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

// Paints a chunk's services and path steps that start before `until`. `painterOf` gives a lane's painter, or
// nothing for one that is out of sight. Tokens that fail `isSought` are greyed.
function paintChunk(run, chunk, painterOf, [begin, until], isSought) {
  const painters = new Map();
  const paint = (token, lane, span, what, label) => {
    if (span.begin >= until || span.end <= begin) return;
    if (!painters.has(lane)) painters.set(lane, painterOf(laneKey(run, machineOf(run, chunk.block), lane)));
    const painter = painters.get(lane);
    painter?.slice(isSought(token) ? painter.paints.of(run, lane, what) : painter.paints.line, span.begin, Math.min(until, span.end), label);
  };
  const causeLabel = ({ name, executing, what }) => (!what ? name : executing ? what : `behind ${what}`);
  for (const token of chunk.tokens) {
    const emphasis = (token.change ? CHANGED : 0) + (token.steps.length > 0 ? ON_PATH : 0);
    for (const service of token.services) paint(token, service.lane, service, emphasis, token.label);
    for (const step of token.steps) paint(token, "path", step, step.cause, causeLabel(run.explanation.causes[step.cause]));
  }
}

// A frame around the chosen token, a curve from each producer, and a dashed line to its match in the other run.
function paintChosen(context, paints, rows, view, { token, producers, counterpart }) {
  const x = (cycle) => Math.max(-2000, Math.min(view.width + 2000, view.pixelOf(cycle)));
  const frames = (one) =>
    (one.services.length > 0 ? one.services : one.steps).flatMap(({ lane = "path", begin, end }) => {
      const row = rows.rowOf(one, lane);
      if (!row) return [];
      context.strokeRect(x(begin), row.top, Math.max(1, x(end) - x(begin)), ROW_HEIGHT - 3);
      return { left: x(begin), right: x(end), middle: row.top + ROW_HEIGHT / 2 - 1 };
    });
  const pen = (strokeStyle, lineWidth) => Object.assign(context, { strokeStyle, lineWidth }).beginPath();
  pen(paints.ink, 2.5);
  const [to] = frames(token);
  for (const producer of producers.filter(Boolean)) {
    const wasAwaited = producer.position === token.waitedFor;
    pen(wasAwaited ? paints.bad : paints.ink, wasAwaited ? 2.5 : 1);
    const from = frames(producer).at(-1);
    if (!from || !to) continue;
    context.moveTo(from.right, from.middle);
    context.bezierCurveTo(from.right + 24, from.middle, to.left - 24, to.middle, to.left, to.middle);
    context.stroke();
  }
  if (!counterpart) return;
  pen(paints.ink, 2);
  context.setLineDash([5, 3]);
  const [match] = frames(counterpart);
  if (match && to) {
    context.moveTo(match.left, match.middle);
    context.lineTo(to.left, to.middle);
    context.stroke();
  }
  context.setLineDash([]);
}

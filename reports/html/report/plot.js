// The canvas of a timeline, with its axis and the names of its rows.

// With more than these in sight, the overview is painted in place of single tokens.
const MOST_IN_SIGHT = { tokens: 100000, chunks: 600 };

class Plot {
  constructor(parent, runs, onViewChange) {
    this.runs = runs;
    this.rows = new Rows(runs);
    this.view = new View(d3.min(runs, ({ shown }) => shown.begin), d3.max(runs, ({ shown }) => shown.end), () => {
      this.paintSoon();
      onViewChange();
    });
    this.isSought = () => true;
    this.axis = parent.append("svg").attr("class", "axis").attr("aria-hidden", true).append("g").attr("transform", "translate(0,21)");
    this.viewport = parent.append("div").attr("class", "viewport").on("scroll", () => this.paintSoon()).node();
    this.sheet = d3.select(this.viewport).append("div").attr("class", "sheet");
    this.canvas = this.sheet.append("canvas").attr("tabindex", 0).attr("role", "application").node();
    this.status = parent.append("p").attr("class", "muted status");
    this.layOut();
    new ResizeObserver(() => this.paintSoon()).observe(this.viewport);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paintSoon());
    const layers = new Map();
    Promise.all(runs.map((run) => unpackOverview(run, layers))).then(() => {
      this.layers = layers;
      this.paintSoon();
    });
  }

  layOut() {
    this.rows.layOut();
    this.rows.label(this.sheet, (core) => this.toggle(core));
    this.measure();
    this.view.onChange();
  }

  measure() {
    this.view.width = Math.max(1, this.viewport.clientWidth - parseFloat(getComputedStyle(this.canvas).marginLeft));
    // A canvas of the old height would hold the viewport open.
    this.canvas.style.height = "0";
    this.height = this.viewport.clientHeight;
    Object.assign(this.canvas.style, { width: `${this.view.width}px`, height: `${this.height}px` });
  }

  toggle({ name }) {
    if (!this.rows.open.delete(name)) this.rows.open.add(name);
    this.layOut();
    this.scrollTo(this.rows.list.filter(({ core }) => core?.name === name));
  }

  // Scrolls as little as brings the rows into sight. If not all fit, the first does.
  scrollTo(rows) {
    for (const { top } of [...rows].reverse()) {
      this.viewport.scrollTop = Math.min(top, Math.max(this.viewport.scrollTop, top + ROW_HEIGHT - this.height));
    }
  }

  paintSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.layers) this.paint();
    });
  }

  // A run's chunks with something to show in some rows, or null if they are too many to paint one by one.
  chunksFor(run, rows) {
    const machines = new Set(rows.filter((row) => row.run === run && row.type !== "core").map(({ machine }) => machine));
    const chunks = run.store.within(machines, this.view.begin, this.view.end);
    return chunks.length > MOST_IN_SIGHT.chunks || d3.sum(chunks, ({ count }) => count) > MOST_IN_SIGHT.tokens ? null : chunks;
  }

  paint() {
    this.measure();
    const { view, canvas, height } = this;
    const { scrollTop } = this.viewport;
    Object.assign(canvas, { width: Math.round(view.width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -scrollTop * devicePixelRatio);
    Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });

    const paints = new Paints();
    const rows = this.rows.list.filter(({ top }) => top + ROW_HEIGHT > scrollTop && top < scrollTop + height);
    const resolutions = this.runs.map((run) => this.paintRun(run, rows.filter((row) => row.run === run).map((row) => new RowPainter(context, paints, row, view))));
    if (this.chosen) paintChosen(context, paints, this.rows, view, this.chosen);

    const x = d3.scaleLinear().domain([view.begin, view.end]).range([0, view.width]);
    const fits = (cycle) => Number.isInteger(cycle) && Math.min(x(cycle), view.width - x(cycle)) > 3.6 * whole(cycle).length;
    this.axis.call(d3.axisTop(x).tickValues(x.ticks(Math.max(2, view.width / 120)).filter(fits)).tickFormat(whole).tickSizeOuter(0));
    this.status.text(`Cycles ${whole(view.begin)} to ${whole(view.end)}: ${resolutions.find(Boolean) ?? `every ${this.runs[0].noun}`}`);
  }

  // Returns what it painted in place of single tokens, if anything.
  paintRun(run, painters) {
    const { view } = this;
    const { detailEnd, overview } = run.shown.timeline;
    const chunks = this.chunksFor(run, painters.map(({ row }) => row));
    const isUnpacked = chunks?.every(({ tokens }) => tokens);
    if (chunks && !isUnpacked) Promise.all(chunks.map((chunk) => run.store.load(chunk))).then(() => this.paintSoon());
    const exactUntil = isUnpacked ? Math.max(view.begin, detailEnd) : view.begin;
    const byLane = new Map(painters.filter(({ row }) => row.type !== "core").map((painter) => [laneKey(run, painter.row.machine, painter.row.lanes[0]), painter]));
    for (const chunk of isUnpacked ? chunks : []) paintChunk(run, chunk, (key) => byLane.get(key), [view.begin, exactUntil], this.isSought);
    for (const painter of painters) {
      painter.averages(this.layers, painter.row.type === "core" ? view.begin : exactUntil);
      painter.finish();
    }
    if (exactUntil >= Math.min(view.end, run.shown.end)) return null;
    const averages = `the busy share of each ${counted(overview.binCycles, "cycle")}`;
    if (!isUnpacked && view.begin < detailEnd) return `${averages}; zoom in for single ${run.noun}s`;
    return `from cycle ${whole(detailEnd)} on, this report holds only ${averages}`;
  }

  // Each service or path step of some chunks in a row, with its token.
  spansIn(row, chunks) {
    const spans = [];
    for (const token of chunks.flatMap(({ tokens }) => tokens ?? [])) {
      for (const span of row.type === "path" ? token.steps : token.services) {
        if (row.type === "path" || span.lane === row.lanes[0]) spans.push({ ...span, token });
      }
    }
    return spans;
  }

  // The row and cycle under the pointer, and the nearest span within a few pixels.
  under({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const row = this.rows.list[Math.floor((clientY - top + this.viewport.scrollTop) / ROW_HEIGHT)];
    const cycle = this.view.cycleAt(clientX - left);
    if (!row || row.type === "core") return { row, cycle };
    const reach = (4 * this.view.span) / this.view.width;
    const chunks = this.chunksFor(row.run, [row]);
    const span = nearestSpan(this.spansIn(row, (chunks ?? []).filter(({ begin, end }) => begin < cycle + reach && end > cycle - reach)), cycle);
    return { row, cycle, isAveraged: !chunks, span: span && distanceOf(span, cycle) < reach ? span : null };
  }
}

const distanceOf = ({ begin, end }, cycle) => Math.max(begin - cycle, cycle - end);

function nearestSpan(spans, cycle) {
  return spans.reduce((best, span) => (!best || distanceOf(span, cycle) < distanceOf(best, cycle) ? span : best), null);
}

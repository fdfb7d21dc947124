// The zoomable timeline.

// With more than these in sight, the overview is painted in place of single instructions.
const MOST_IN_SIGHT = { instructions: 100000, chunks: 150 };
const LABEL_WIDTH = 132;

class Timeline {
  constructor(parent, run) {
    this.run = run;
    this.store = new InstructionStore(run.shown.timeline.chunks);
    this.rows = layOutRows(run);
    this.rowsByKey = new Map(this.rows.map((row) => [rowKey(row.block, row.lane), row]));
    this.whole = d3.scaleLinear().domain([run.shown.begin, run.shown.end]);
    this.zoom = d3.zoom().scaleExtent([1, Math.max(1, (run.shown.end - run.shown.begin) / 8)]);
    this.zoom.on("zoom", () => this.paintSoon());
    this.section = card(parent, "Timeline").classed("timeline", true);
    this.buildControls();
    this.buildPlot();
    this.panel = this.section.append("div").attr("class", "instruction").attr("hidden", true);
    this.resize();
    new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(this.viewport.node());
    unpackOverview(run, this.rowsByKey).then(() => {
      this.hasOverview = true;
      this.paintSoon();
    });
  }

  buildControls() {
    const controls = this.section.append("div").attr("class", "controls");
    this.status = controls.append("span").attr("class", "muted status");
    controls.append("span").attr("class", "muted").text("Scroll, drag or click");
    for (const [label, factor] of [["Zoom in", 2], ["Zoom out", 0.5], ["Reset", 0]]) {
      controls.append("button").text(label).on("click", () => this.zoom.scaleTo(this.canvas, Math.max(1, this.transform().k * factor)));
    }
  }

  buildPlot() {
    const { top, height } = this.rows.at(-1);
    this.axis = this.section.append("svg").attr("class", "axis").append("g");
    this.axis.attr("transform", `translate(${LABEL_WIDTH},21)`);
    this.viewport = this.section.append("div").attr("class", "viewport").on("scroll", () => this.paintSoon());
    const sheet = this.viewport.append("div").attr("class", "sheet").style("height", `${top + height}px`);
    this.rows.forEach((row, i) => {
      const label = (text, side, lineHeight) =>
        sheet.append("div").attr("class", side).style("top", `${row.top}px`).style("line-height", `${lineHeight}px`).text(text);
      if (this.run.cores > 1 && row.block !== this.rows[i - 1]?.block) label(`block ${row.block}`, "core", 15);
      if (row.height >= 11) label(row.name, "lane", row.height - 3).style("width", `${LABEL_WIDTH - 8}px`);
    });
    this.canvas = sheet.append("canvas").style("margin-left", `${LABEL_WIDTH}px`).call(this.zoom).on("dblclick.zoom", null);
    this.canvas.node().addEventListener("click", (event) => this.click(event));
    tooltip(this.canvas, (event) => this.describe(event));

    const key = Object.entries(engineColours);
    if (this.run.explanation) {
      key.push(["pale: off the critical path", pale(engineColours.cube)]);
      key.push(["dark: waiting for the engine", causeColour({ engine: "cube", waiting: true })]);
      const stalls = this.run.explanation.causes.filter(({ engine }) => !engine).slice(0, 2);
      key.push(...stalls.map((cause) => [cause.name, causeColour(cause)]));
    }
    if (data.diff) key.push(["differs between the runs", changedColour]);
    legend(this.section.append("div").attr("class", "controls"), key);
  }

  transform() {
    return d3.zoomTransform(this.canvas.node());
  }

  resize() {
    const { clientWidth, clientHeight } = this.viewport.node();
    const width = clientWidth - LABEL_WIDTH;
    if (width <= 0 || width === this.width) return;
    const inSight = this.x?.domain() ?? this.whole.domain();
    [this.width, this.height] = [width, clientHeight];
    this.canvas.style("width", `${width}px`).style("height", `${this.height}px`);
    this.canvas.attr("width", Math.round(width * devicePixelRatio)).attr("height", Math.round(this.height * devicePixelRatio));
    this.whole.range([0, width]);
    const extent = [[0, 0], [width, this.height]];
    this.zoom.extent(extent).translateExtent(extent);
    this.show(...inSight);
  }

  show(begin, end) {
    const [left, right] = [Math.max(0, this.whole(begin)), Math.min(this.width, this.whole(end))];
    if (right > left) this.zoom.transform(this.canvas, d3.zoomIdentity.scale(this.width / (right - left)).translate(-left, 0));
  }

  paintSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.hasOverview && this.width) this.paint();
    });
  }

  // The chunks to paint in place of the overview, or null if they are too many or not unpacked yet.
  chunksInSight(rows, begin, end) {
    const chunks = [...new Set(rows.map((row) => row.block))].flatMap((block) => this.store.within(block, begin, end));
    if (chunks.length > MOST_IN_SIGHT.chunks || d3.sum(chunks, (chunk) => chunk.count) > MOST_IN_SIGHT.instructions) return null;
    const missing = chunks.filter((chunk) => !chunk.instructions);
    if (missing.length === 0) return chunks;
    Promise.all(missing.map((chunk) => this.store.load(chunk))).then(() => this.paintSoon());
    return null;
  }

  paint() {
    const { shown } = this.run;
    this.x = this.transform().rescaleX(this.whole);
    const [begin, end] = [Math.max(shown.begin, this.x.domain()[0]), Math.min(shown.end, this.x.domain()[1])];
    const { scrollTop } = this.viewport.node();
    const rows = this.rows.filter((row) => row.top + row.height > scrollTop && row.top < scrollTop + this.height);
    const context = this.canvas.node().getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -scrollTop * devicePixelRatio);
    context.clearRect(0, scrollTop, this.width, this.height);
    Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });

    const painters = new Map(rows.map((row) => [rowKey(row.block, row.lane), new RowPainter(context, row, this.x)]));
    this.chunks = this.chunksInSight(rows, begin, end);
    this.exactUntil = this.chunks ? Math.max(begin, shown.timeline.detailEnd) : begin;
    const painterOf = (block, lane) => painters.get(rowKey(block, lane));
    for (const chunk of this.chunks ?? []) paintChunk(this.run, chunk, painterOf, [begin, this.exactUntil]);
    for (const painter of painters.values()) {
      if (this.exactUntil < end) painter.averages(shown, this.exactUntil);
      painter.finish();
    }
    if (this.chosen) this.paintChosen(context);
    this.axis.call(d3.axisTop(this.x).tickValues(this.x.ticks(this.width / 120).filter(Number.isInteger)).tickFormat(whole).tickSizeOuter(0));
    this.status.text(`Cycles ${whole(begin)} to ${whole(end)}: ${this.resolution(begin, end)}`);
  }

  resolution(begin, end) {
    const { detailEnd, overview } = this.run.shown.timeline;
    if (this.exactUntil >= end) return "every instruction";
    const averages = `the busy share of each ${counted(overview.binCycles, "cycle")}`;
    if (!this.chunks && begin < detailEnd) return `${averages}; zoom in for single instructions`;
    return `from cycle ${whole(detailEnd)} on, this report holds only ${averages}`;
  }

  // A frame around the chosen instruction, and a curve from each producer.
  paintChosen(context) {
    const x = (cycle) => Math.max(-2000, Math.min(this.width + 2000, this.x(cycle)));
    const box = ({ block, lane, stamps }) => {
      const { top, height } = this.rowsByKey.get(rowKey(block, lane));
      const [left, right] = [x(stamps[START]), x(stamps[COMPLETE])];
      context.strokeRect(left, top, Math.max(1, right - left), Math.max(4, height - 3));
      return { left, right, middle: top + height / 2 - 1 };
    };
    const { instruction, producers } = this.chosen;
    Object.assign(context, { strokeStyle: "#1c2430", lineWidth: 2 });
    const to = box(instruction);
    context.lineWidth = 1;
    context.beginPath();
    for (const from of producers.filter(Boolean).map(box)) {
      context.moveTo(from.right, from.middle);
      context.bezierCurveTo(from.right + 24, from.middle, to.left - 24, to.middle, to.left, to.middle);
    }
    context.stroke();
  }

  // The row and cycle under the pointer, and the nearest instruction within a few pixels.
  under({ offsetX, offsetY }) {
    const y = offsetY + this.viewport.node().scrollTop;
    const row = this.rows.find(({ top, height }) => top <= y && y < top + height);
    if (!row || !this.x) return {};
    const cycle = this.x.invert(offsetX);
    const found = { row, cycle };
    let nearest = this.x.invert(offsetX + 4) - cycle;
    const consider = (instruction, begin, end, step) => {
      const distance = Math.max(begin - cycle, cycle - end);
      if (distance >= nearest) return;
      nearest = distance;
      Object.assign(found, { instruction, begin, end, step });
    };
    for (const chunk of (this.chunks ?? []).filter(({ block }) => block === row.block)) {
      for (const one of chunk.instructions) {
        if (row.isPath) one.steps.forEach((step) => consider(one, step.begin, step.end, step));
        else if (one.lane === row.lane) consider(one, one.stamps[START], one.stamps[COMPLETE]);
      }
    }
    return found;
  }

  describe(event) {
    const { row, cycle, instruction, begin, end, step } = this.under(event);
    if (!row) return "";
    const place = `block ${row.block}, ${row.name}`;
    if (!instruction) return `${place}\ncycle ${whole(Math.floor(cycle))}`;
    const what = step ? this.run.explanation.causes[step.cause].name : instruction.opcode.name;
    return `${what}\n${place}\n${counted(end - begin, "cycle")} from ${whole(begin)}`;
  }

  // A click on averages zooms in on them.
  click(event) {
    const { instruction, cycle } = this.under(event);
    if (instruction) return this.choose(instruction.block, instruction.position);
    if (this.chunks || cycle === undefined) return;
    const reach = (this.x.domain()[1] - this.x.domain()[0]) / 16;
    this.show(cycle - reach, cycle + reach);
  }

  async choose(block, position) {
    const instruction = await this.store.find(block, position);
    this.chosen = instruction && { instruction, producers: await Promise.all(instruction.producers.map((at) => this.store.find(block, at))) };
    if (instruction) showInstruction(this.panel, this.run, instruction, this.chosen.producers, (...place) => this.reveal(...place));
    else notes(this.panel.text("").attr("hidden", null), ["This report does not hold that instruction; --cycles and --block choose which it does."]);
    this.paintSoon();
    return instruction;
  }

  // Chooses an instruction, and brings it into sight.
  async reveal(block, position) {
    const instruction = await this.choose(block, position);
    this.section.node().scrollIntoView({ block: "nearest" });
    if (!instruction) return;
    this.resize();
    const { stamps, lane } = instruction;
    const margin = Math.max(40, 6 * (stamps[COMPLETE] - stamps[START]));
    this.show(stamps[START] - margin, stamps[COMPLETE] + margin);
    this.viewport.node().scrollTop = this.rowsByKey.get(rowKey(block, lane)).top - this.height / 2;
  }
}

// The timeline: its plot, the panel about the chosen token, and the ways to choose one.

class Timeline {
  // It tells of each "choose" with the token or null, and of each change of "view".
  constructor(parent, runs) {
    this.runs = runs;
    this.events = d3.dispatch("choose", "view");
    this.section = parent.append("section").attr("class", "card timeline");
    const controls = this.section.append("div").attr("class", "controls");
    controls.append("h2").text("Timeline");
    const panes = this.section.append("div").attr("class", "panes");
    this.plot = new Plot(panes.append("div"), runs, () => this.events.call("view"));
    this.panel = panes.append("div").attr("class", "instruction").attr("tabindex", 0).attr("role", "region").attr("aria-label", `The chosen ${runs[0].noun}`);
    this.search = new Search(controls, this);
    const { view, canvas } = this.plot;
    for (const [label, act] of [["Zoom in", () => this.zoom(2)], ["Zoom out", () => this.zoom(0.5)], ["Reset", () => view.reset()]]) {
      controls.append("button").text(label).on("click", act);
    }
    legend(this.section, this.key());
    view.listen(canvas, (event) => this.click(event));
    tooltip(d3.select(canvas), (event) => this.describe(event), false);
    listenToKeys(this);
    showHelp(this.panel, runs[0].noun);
  }

  key() {
    const key = kindHue.domain().map((kind) => [kind, kindHue(kind)]);
    if (this.runs[0].explanation && key.length > 0) {
      const [laneKind, hue] = key.at(-1);
      key.push(["faint: off the critical path", `${hue}73`], ["dark: waiting for a lane", causeColour({ laneKind })]);
    }
    key.push(...stallHue.domain().slice(0, 3).map((name) => [name, stallHue(name)]));
    if (data.diff) key.push(["differs between the runs", CHANGED_HUE]);
    return key;
  }

  // Around the chosen token, if that is in sight.
  zoom(factor) {
    const { view, chosen } = this.plot;
    const middle = chosen && d3.mean(extentOf(chosen.token));
    view.zoom(factor, middle >= view.begin && middle <= view.end ? middle : undefined);
  }

  describe(event) {
    const { row, cycle, span } = this.plot.under(event);
    if (!row) return "";
    if (!span) return `${row.name}\ncycle ${whole(Math.floor(cycle))}`;
    const what = row.type === "path" ? row.run.explanation.causes[span.cause].name : tokenTitle(span.token);
    return `${what}\n${row.name}: ${counted(span.end - span.begin, "cycle")} from ${whole(span.begin)}`;
  }

  // A click on a core opens it, and one on averages zooms in on them.
  click(event) {
    const { row, cycle, span, isAveraged } = this.plot.under(event);
    if (span) this.choose(span.token).then(() => this.scrollIntoView());
    else if (row?.type === "core") this.plot.toggle(row.core);
    else if (isAveraged) this.plot.view.zoom(8, cycle);
  }

  scrollIntoView() {
    this.section.select(".panes").node().scrollIntoView({ block: "nearest" });
    if (this.section.node().offsetHeight < innerHeight) this.section.node().scrollIntoView({ block: "nearest" });
  }

  // `place` is a run, a block and a position, or null to choose nothing. Gives what was chosen, if the report
  // holds it and nothing else was asked for meanwhile.
  async choose(place) {
    const request = (this.request = {});
    const token = place && (await place.run.store?.find(place.block, place.position));
    const other = token && token.counterpart !== null && this.runs.find((run) => run !== token.run);
    const chosen = token && {
      token,
      producers: await Promise.all(token.producers.map((position) => token.run.store.find(token.block, position))),
      counterpart: other ? await other.store.find(token.block, token.counterpart) : null,
    };
    if (request !== this.request) return null;
    const hadFocus = this.panel.node().contains(document.activeElement);
    this.plot.chosen = chosen;
    if (chosen) showToken(this.panel, chosen, this);
    else if (place) notes(this.panel.text(""), [`This report does not hold that ${place.run.noun}; --cycles and --block choose which it does.`]);
    else showHelp(this.panel, this.runs[0].noun);
    if (hadFocus) this.panel.node().focus({ preventScroll: true });
    this.plot.paintSoon();
    this.events.call("choose", null, token);
    return chosen;
  }

  // Chooses a token, and brings it and its panel into sight. With `keepZoom` it only pans, if it has to.
  async reveal(place, keepZoom = false) {
    const chosen = await this.choose(place);
    if (chosen) {
      this.openRowsOf([chosen.token, chosen.counterpart].filter(Boolean));
      if (keepZoom) this.panTo(chosen.token);
      else this.zoomTo(chosen);
    }
    this.scrollIntoView();
  }

  openRowsOf(tokens) {
    const { plot } = this;
    const served = tokens.filter(({ services }) => services.length > 0);
    for (const token of served) plot.rows.open.add(plot.rows.coreOf(token, token.services[0].lane).name);
    plot.layOut();
    plot.scrollTo(served.map((token) => plot.rows.rowOf(token, token.services[0].lane)));
  }

  panTo(token) {
    const { view } = this.plot;
    const [begin, end] = extentOf(token);
    if (begin < view.begin || end > view.end) view.show((begin + end - view.span) / 2, (begin + end + view.span) / 2);
  }

  // Its match in the other run comes into sight too, unless that would leave the token too thin to see.
  zoomTo({ token, counterpart }) {
    const { view } = this.plot;
    const own = extentOf(token);
    const length = Math.max(8, own[1] - own[0]);
    const both = d3.extent([...own, ...(counterpart ? extentOf(counterpart) : [])]);
    const [begin, end] = both[1] - both[0] < (length * view.width) / 2 ? both : own;
    const margin = Math.max(4 * length, (end - begin) / 10);
    view.show(begin - margin, end + margin);
  }
}

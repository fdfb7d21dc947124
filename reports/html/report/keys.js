// The timeline's keyboard.

const TIMELINE_HELP = [
  ["Drag, or ← →", "pan"],
  ["Ctrl+wheel, pinch, + − 0", "zoom"],
  ["Click, or Enter", "choose"],
  ["Shift+← →", "along the lane"],
  ["↑ ↓", "to the next lane"],
  ["Esc", "choose nothing"],
];

function showHelp(panel, noun) {
  panel.text("").append("p").attr("class", "muted").text(`Choose any ${noun} to see its timestamps, and what it waited for.`);
  table(panel, TIMELINE_HELP, [{ title: "in the plot", text: ([keys]) => keys }, { title: "to", text: ([, action]) => action }]);
}

// A row's spans in time order: those in sight, and as far again on either side.
async function spansAround(plot, row) {
  const { begin, end, span } = plot.view;
  const middle = plot.chosen ? extentOf(plot.chosen.token)[0] : (begin + end) / 2;
  const near = row.run.store.within(new Set([row.machine]), begin - span, end + span);
  const chunks = near.sort((a, b) => distanceOf(a, middle) - distanceOf(b, middle)).slice(0, row.run.onCopies ? 8 : 128);
  await Promise.all(chunks.map((chunk) => row.run.store.load(chunk)));
  return plot.spansIn(row, chunks).sort((a, b) => a.begin - b.begin);
}

function listenToKeys(timeline) {
  const { plot } = timeline;
  const { view, rows } = plot;
  const chosenService = () => plot.chosen?.token.services[0];
  const chosenRow = () => chosenService() && rows.rowOf(plot.chosen.token, chosenService().lane);

  // To the nearest token of the next lane that has any.
  const changeLane = async (step, from = rows.list.indexOf(chosenRow())) => {
    const cycle = from >= 0 ? chosenService().begin : view.begin + view.span / 2;
    for (let at = from + (from < 0 ? 1 : step); rows.list[at]; at += from < 0 ? 1 : step) {
      const span = rows.list[at].type === "lane" && nearestSpan(await spansAround(plot, rows.list[at]), cycle);
      if (span) return timeline.reveal(span.token, true);
    }
  };
  const alongLane = async (step) => {
    if (chosenRow()?.type !== "lane") return changeLane(1, -1);
    const { block, position } = plot.chosen.token;
    const spans = await spansAround(plot, chosenRow());
    const next = spans[spans.findIndex(({ token }) => token.block === block && token.position === position) + step];
    if (next) await timeline.reveal(next.token, true);
  };
  const sideways = (step) => (event) => (event.shiftKey ? alongLane(step) : view.pan((step * view.width) / 8));
  const actions = {
    ArrowLeft: sideways(-1),
    ArrowRight: sideways(1),
    ArrowUp: () => changeLane(-1),
    ArrowDown: () => changeLane(1),
    Enter: () => changeLane(1, -1),
    Escape: () => timeline.choose(null),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(0.5),
    0: () => view.reset(),
  };
  // Keys take effect in order, though some wait for a chunk to be unpacked.
  let earlier = Promise.resolve();
  plot.canvas.setAttribute("aria-label", `Timeline. ${TIMELINE_HELP.map((entry) => entry.join(": ")).join(". ")}`);
  plot.canvas.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    earlier = earlier.then(() => actions[event.key](event));
  });
}

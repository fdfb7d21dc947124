// Keeps the timeline's view in the page's address. Each choice of a token is a step that Back undoes.

function addressOf({ plot, search }) {
  const { view, rows, chosen } = plot;
  const parts = new URLSearchParams();
  const rounded = (cycle) => Math.round(10 * cycle) / 10;
  if (view.span < view.last - view.first) parts.set("cycles", `${rounded(view.begin)}-${rounded(view.end)}`);
  if ([...rows.open].join() !== rows.openAtFirst().join()) parts.set("open", [...rows.open].join("*"));
  if (chosen) parts.set("at", [chosen.token.run.index, chosen.token.block, chosen.token.position].join("."));
  if (search.query) parts.set("find", search.query);
  return `#${parts}`;
}

async function goToAddress(timeline) {
  const { plot, search } = timeline;
  const parts = new URLSearchParams(location.hash.slice(1));
  const [begin, end] = (parts.get("cycles") ?? "").split("-").map(parseFloat);
  const [side, block, position] = (parts.get("at") ?? "").split(".").map((digits) => parseInt(digits));
  const run = data.runs[side];
  const chosen = await timeline.choose(run ? { run, block, position } : null);
  search.set(parts.get("find") ?? "");
  plot.rows.open = new Set(parts.get("open")?.split("*") ?? plot.rows.openAtFirst());
  plot.layOut();
  if (Number.isFinite(begin + end)) plot.view.show(begin, end);
  else plot.view.reset();
  if (!chosen) return;
  timeline.openRowsOf([chosen.token]);
  timeline.scrollIntoView();
}

function keepAddress(timeline) {
  // Browsers limit how often the address may change.
  const DELAY_MS = 200;
  let [timer, latest, following] = [null, "#", 0];
  const isNew = (address) => address !== (location.hash || "#");
  const save = () => {
    clearTimeout(timer);
    if (isNew(latest)) history.replaceState(null, "", latest);
  };
  timeline.events.on("view.address", () => {
    if (following > 0) return;
    latest = addressOf(timeline);
    clearTimeout(timer);
    timer = setTimeout(save, DELAY_MS);
  });
  timeline.events.on("choose.address", () => {
    if (following > 0) return;
    save();
    latest = addressOf(timeline);
    if (isNew(latest)) history.pushState(null, "", latest);
  });
  const follow = async () => {
    clearTimeout(timer);
    following++;
    await goToAddress(timeline);
    following--;
    latest = location.hash || "#";
  };
  addEventListener("popstate", follow);
  if (location.hash) follow();
}

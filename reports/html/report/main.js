// Puts the report together.

function omissionSentences({ omissions }) {
  return omissions.map((omission) => `This report ${omission}.`);
}

function runFigures(run) {
  const figures = [[whole(run.cycles), run.deadlock ? "cycles until the deadlock" : "cycles"], [whole(run.records), "instructions"]];
  if (run.cores > 1) figures.push([whole(run.cores), "cores"]);
  if (run.explanation) {
    const { engine, dataFlow, frontEnd } = run.explanation.bounds;
    figures.push([whole(Math.max(engine, dataFlow, frontEnd)), "cycles at best"]);
  }
  if (run.flatPriced > 0) figures.push([whole(run.flatPriced), "with a flat price"]);
  if (run.exceptions > 0) figures.push([whole(run.exceptions), "exceptions"]);
  return figures;
}

// Returns the function that brings an instruction into sight.
function runCards(parent, run) {
  notes(parent, [run.deadlock.trim(), ...run.notes, ...omissionSentences(run)].filter(Boolean));
  const timeline = run.shown && new Timeline(parent, run);
  const reveal = (block, position) => timeline?.reveal(block, position);
  const cards = columns(parent).classed("wide", true);
  if (run.explanation) pathCard(cards, run);
  if (run.shown) utilizationCard(cards, run);
  if (run.explanation) {
    whatIfCard(cards, run);
    heaviestCard(cards, run, reveal);
  }
  if (run.shown) for (const addCard of [topologyCard, stageTimeCard, occupancyCard]) addCard(parent, run);
  configCard(parent, run);
  return reveal;
}

function runReport(run) {
  heading(`gfsim · ${run.title}`, run.explanation?.verdict ?? "Deadlock: the run cannot finish.", runFigures(run));
  runCards(main, run);
}

// A run's cards are built when its tab is first chosen.
function diffReport(diff, runs) {
  const reveals = [];
  const choose = (side) => {
    buttons.attr("aria-pressed", (_, i) => i === side);
    panels.attr("hidden", (_, i) => (i === side ? null : true));
    return (reveals[side] ??= runCards(d3.select(panels.nodes()[side]), runs[side]));
  };
  diffSummary(diff, (side, block, position) => choose(side)(block, position));
  const buttons = main.append("div").attr("class", "tabs").selectAll("button").data(runs).join("button");
  buttons.text((_, side) => ["Before", "After"][side]).each((_, side, nodes) => nodes[side].addEventListener("click", () => choose(side)));
  const panels = main.selectAll(".run").data(runs).join("div").attr("class", "run");
  panels.append("h2").text((run) => run.explanation.verdict);
  if (runs.length > 0) choose(1);
}

data.diff ? diffReport(data.diff, data.runs) : runReport(data.runs[0]);

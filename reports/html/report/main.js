// Puts the report together.

const omissionSentences = ({ omissions }) => omissions.map((omission) => `This report ${omission}.`);
const runNotes = (run) => [run.deadlock.trim(), ...run.warnings, ...omissionSentences(run)].filter(Boolean);

function verdictOn(run) {
  if (run.deadlock) return "Deadlock: the run cannot finish.";
  return run.explanation?.verdict ?? `Stopped after ${counted(run.cycles, "cycle")}, before the end.`;
}

// One timeline for all runs, or nothing if none has a cycle to show.
function addTimeline(parent) {
  const runs = data.runs.filter(({ shown }) => shown);
  return runs.length > 0 ? new Timeline(parent, runs) : null;
}

function runCards(parent, run, timeline) {
  const { explanation, kernel, shown } = run;
  if (kernel?.program) run.showLine = sourceCard(parent, run, timeline);
  const cards = columns(parent).classed("wide", true);
  if (explanation) for (const addCard of [pathCard, whatIfCard, heaviestCard]) addCard(cards, run, timeline);
  if (shown) utilizationCard(cards, run);
  coresCard(cards, run, timeline);
  if (kernel) for (const addCard of [rooflineCard, memoryCard]) addCard(cards, run);
  if (shown) trafficCard(cards, run);
  if (shown?.levels) levelCards(parent, run);
  if (shown) stageTimeCard(parent, run);
  configCard(parent, run);
}

function runReport(run) {
  heading(`gfsim · ${run.title}`, verdictOn(run));
  answers(main, run);
  notes(main, runNotes(run));
  const timeline = addTimeline(main);
  runCards(main, run, timeline);
  return timeline;
}

// Each run's own cards, one run at a time.
function runTabs(timeline) {
  const buttons = main.append("div").attr("class", "controls tabs").selectAll("button").data(data.runs).join("button");
  const panels = main.selectAll(".run").data(data.runs).join("div").attr("class", "run");
  const choose = (run) => {
    buttons.attr("aria-pressed", (other) => other === run);
    panels.attr("hidden", (other) => (other === run ? null : true));
  };
  buttons.text(({ side }) => `The run ${side}`).each((run, i, nodes) => nodes[i].addEventListener("click", () => choose(run)));
  timeline?.events.on("choose.tabs", (token) => token && choose(token.run));
  panels.each((run, i, nodes) => {
    const panel = d3.select(nodes[i]);
    panel.append("h2").text(verdictOn(run));
    answers(panel, run);
    runCards(panel, run, timeline);
  });
  choose(data.runs.at(-1));
}

function diffReport() {
  diffHeading();
  notes(main, [...omissionSentences(data), ...diffNotes()]);
  const cards = columns(main).classed("wide", true);
  const timeline = addTimeline(main);
  if (data.diff) diffCards(cards, data.diff, timeline);
  if (data.runs.length > 0) runTabs(timeline);
  return timeline;
}

data.runs.forEach((run, index) => {
  run.index = index;
  run.blocksByNumber = new Map(run.blocks.map((block) => [block.block, block]));
  if (run.shown) run.store = new TokenStore(run);
});
const pageTimeline = data.titles ? diffReport() : runReport(data.runs[0]);
if (pageTimeline) keepAddress(pageTimeline);

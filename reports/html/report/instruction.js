// The panel about the token that was chosen.

const tokenTitle = ({ run, label, sequence }) => `${label}, ${run.kernel ? "sequence" : "token"} ${sequence}`;

function linkButton(parent, text, act) {
  return parent.append("button").attr("class", "link").text(text).on("click", act);
}

// `producers` has null for each that the report does not hold.
function showToken(panel, { token, producers, counterpart }, timeline) {
  const { run, block, services, traceLine, programLine, file, fileLine, fault, change } = token;
  panel.text("").property("scrollTop", 0).append("h3").attr("role", "status").text(tokenTitle(token));
  const facts = [
    run.side,
    run.blocksByNumber.get(block).name,
    ...new Set(services.map(({ lane }) => run.lanes[lane].name)),
    traceLine && `trace line ${traceLine}`,
    programLine && `program line ${programLine}`,
    file && `${file}:${fileLine}`,
    change && data.diff.kinds[change - 1],
    fault && "raised an exception",
  ];
  panel.append("p").attr("class", "muted").text(facts.filter(Boolean).join(" · "));
  const quote = run.kernel?.program && programLines(run)[programLine - 1];
  if (quote) linkButton(panel, quote.trim(), () => run.showLine(programLine)).attr("class", "link code quote").attr("title", "Show in the source");
  if (counterpart) linkButton(panel.append("p").attr("class", "match"), `${counterpart.run.side}: ${tokenTitle(counterpart)}`, () => timeline.reveal(counterpart));
  else if (data.diff?.simulated && token.counterpart === null) panel.append("p").attr("class", "muted").text("It has no match in the other run.");
  showStamps(panel.append("div").attr("class", "stamps"), token, counterpart);
  showProducers(panel.append("div").attr("class", "producers"), token, producers, timeline);
  if (run.explanation) showSteps(panel, token);
  const operands = panel.append("div").attr("class", "operands");
  for (const [kind, list] of Object.entries(token.operands)) {
    if (list.length > 0) operands.append("div").attr("class", "muted").text(kind);
    for (const operand of list) operands.append("p").attr("class", "code").text(operand);
  }
}

function showStamps(parent, token, counterpart) {
  const { run, stamps } = token;
  const stampColumn = (one) => ({
    title: one.run.side ?? "cycle",
    kind: "number",
    text: (i) => {
      const own = one.run.stages.indexOf(run.stages[i]);
      return own < 0 || (one.skipped >> own) & 1 ? "–" : whole(one.stamps[own]);
    },
  });
  const sides = [token, counterpart].filter(Boolean).sort((a, b) => a.run.index - b.run.index);
  const stay = (i) => stamps[i + 1] - stamps[i];
  const then = { title: "then", text: (i) => (stay(i) > 0 ? `${whole(stay(i))} ${run.spans[i]}` : "") };
  table(parent, d3.range(stamps.length), [{ title: "timestamp", text: (i) => run.stages[i] }, ...sides.map(stampColumn), ...(counterpart ? [] : [then])]);
}

function showProducers(parent, token, producers, timeline) {
  const held = producers.filter(Boolean);
  const link = (cell, producer) => {
    linkButton(cell, tokenTitle(producer), () => timeline.reveal(producer));
    if (producer.position === token.waitedFor) cell.append("b").attr("class", "waited").text(" waited for");
  };
  held.sort((a, b) => (b.position === token.waitedFor) - (a.position === token.waitedFor));
  if (held.length > 0) table(parent, held, [{ title: "producer", draw: link }, { title: "done", kind: "number", text: (one) => whole(extentOf(one)[1]) }]);
  if (held.length < producers.length) {
    parent.append("p").attr("class", "muted").text(`${counted(producers.length - held.length, "producer")} outside this report`);
  }
}

function showSteps(parent, { run, steps }) {
  if (steps.length === 0) return parent.append("p").attr("class", "muted").text("It is not on the critical path.");
  table(parent, steps, [
    { title: "on the critical path", text: ({ cause }) => run.explanation.causes[cause].name },
    { title: "cycles", kind: "number", text: ({ begin, end }) => whole(end - begin) },
  ]);
}

// The cards that compare two runs.

const signed = (count) => (count === 0 ? "0" : d3.format("+,.0f")(count));

const deltaColumn = (title, deltaOf) => ({
  title,
  kind: "number",
  draw: (cell, row) => cell.append("b").attr("class", deltaOf(row) > 0 ? "bad" : deltaOf(row) < 0 ? "good" : null).text(signed(deltaOf(row))),
});

const countDelta = ({ before, after }) => after - before;

function countCard(parent, title, subject, changes, lastColumn) {
  if (changes.length === 0) return;
  table(card(parent, title), changes, [
    { title: subject, text: ({ name }) => name },
    { title: "before", kind: "number", text: ({ before }) => whole(before) },
    { title: "after", kind: "number", text: ({ after }) => whole(after) },
    lastColumn,
  ], 8);
}

// `reveal(side, block, position)` shows an instruction of one of the runs.
function changeCards(parent, { critical, hidden, otherCycles }, reveal) {
  const change = {
    title: "change, and its first instruction",
    draw: (cell, { title, detail, first, side }) => {
      instructionLink(cell, first, (...place) => reveal(side, ...place), title);
      cell.append("div").text(detail);
    },
  };
  if (critical.length > 0) {
    const rest = otherCycles === 0 ? "" : `The path running through other instructions and stalls accounts for ${signed(otherCycles)} more.`;
    table(card(parent, "Changes on the critical path", rest), critical, [change, deltaColumn("cycles", (row) => row.pathCycles)], 8);
  }
  if (hidden.length > 0) {
    const cycles = { title: "engine cycles", kind: "number", text: (row) => signed(row.hiddenCycles) };
    table(card(parent, "Hidden changes", "Off the critical path: other work covers them."), hidden, [change, cycles], 8);
  }
}

function configChangeCard(parent, { config, aligned, cycles }) {
  if (config.length === 0) return;
  const alone = ({ cyclesAlone }) => (cyclesAlone === null ? "deadlock" : signed(cyclesAlone - cycles[0]));
  table(card(parent, "Config changes"), config, [
    { title: "key", kind: "code", text: ({ key }) => key },
    { title: "before", kind: "number", text: ({ before }) => before },
    { title: "after", kind: "number", text: ({ after }) => after },
    ...(aligned ? [{ title: "cycles added alone", kind: "number", text: alone }] : []),
  ]);
}

function diffSummary(diff, reveal) {
  const [before, after] = diff.cycles;
  heading(`gfsim diff · before: ${diff.titles[0]} · after: ${diff.titles[1]}`, diff.verdict, [
    [whole(before), "cycles before"],
    [whole(after), "cycles after"],
    [`${signed(after - before)} (${diff.change})`, "change"],
    [diff.records.map(whole).join(" → "), "instructions"],
  ]);
  notes(main, omissionSentences(diff));
  const cards = columns(main).classed("wide", true);
  changeCards(cards, diff, reveal);
  configChangeCard(cards, diff);
  countCard(cards, "Critical path by cause", "cause", diff.causes, deltaColumn("cycles added", countDelta));
  countCard(cards, "Opcode counts", "opcode", diff.opcodes, { title: "change", kind: "number", text: (row) => signed(countDelta(row)) });
}

// The heading and the cards that compare two runs.

const signed = (count) => (count === 0 ? "0" : d3.format("+,.0f")(count));

const deltaColumn = (title, deltaOf) => ({
  title,
  kind: "number",
  draw: (cell, row) => cell.append("b").attr("class", deltaOf(row) > 0 ? "bad" : deltaOf(row) < 0 ? "good" : null).text(signed(deltaOf(row))),
});

const countDelta = ({ before, after }) => after - before;

function diffHeading() {
  const above = `gfsim diff · before: ${data.titles[0]} · after: ${data.titles[1]}`;
  if (!data.diff) {
    const stuck = data.runs.filter(({ explanation }) => !explanation);
    const who = stuck.length > 1 ? "Neither run finishes" : `The run ${stuck[0].side} ${stuck[0].deadlock ? "deadlocks" : "does not finish"}`;
    return heading(above, `${who}, so there is nothing to compare.`, data.runs.map(({ side, explanation, cycles }) => (explanation ? [whole(cycles), `cycles ${side}`] : ["no end", side])));
  }
  const { verdict, cycles, change, records } = data.diff;
  const [before, after] = cycles;
  heading(above, verdict, [
    [whole(before), "cycles before"],
    [whole(after), "cycles after"],
    [`${signed(after - before)} (${change})`, "change"],
    [records.map(whole).join(" → "), `${data.runs[0]?.noun ?? "record"}s`],
  ]);
}

// What holds for both sides is said once.
function diffNotes() {
  const [before, after] = ["before", "after"].map((name, side) => {
    const run = data.runs.find((one) => one.side === name);
    return run ? runNotes(run) : (data.diff?.warnings[side] ?? []);
  });
  return [...before.map((note) => `${after.includes(note) ? "Both" : "Before"}: ${note}`), ...after.filter((note) => !before.includes(note)).map((note) => `After: ${note}`)];
}

function countCard(parent, title, subject, changes, lastColumn) {
  if (changes.length === 0) return;
  table(card(parent, title), changes, [
    { title: subject, text: ({ name }) => name },
    { title: "before", kind: "number", text: ({ before }) => whole(before) },
    { title: "after", kind: "number", text: ({ after }) => whole(after) },
    lastColumn,
  ], 8);
}

function changeCards(parent, { critical, hidden, otherCycles, measured }, timeline) {
  const change = {
    title: "change; Next in the timeline goes through its members",
    draw: (cell, { title, detail, group }) => {
      linkButton(cell, title, () => timeline?.search.go(`change ${group + 1}`));
      cell.append("div").text(detail);
    },
  };
  if (critical.length > 0) {
    const rest = otherCycles === 0 ? "" : ` The rest of the difference is ${signed(otherCycles)}.`;
    const method = measured ? "Each was simulated." : "Estimated from the two critical paths.";
    table(card(parent, "Changes that cost or save cycles", method + rest), critical, [change, deltaColumn("cycles", (row) => row.pathCycles)], 5);
  }
  if (hidden.length > 0) {
    const cycles = { title: "engine cycles", kind: "number", text: (row) => signed(row.hiddenCycles) };
    table(card(parent, "Hidden changes", "Other work covers them."), hidden, [change, cycles], 5);
  }
}

function configChangeCard(parent, { config, simulated, cycles }) {
  if (config.length === 0) return;
  const alone = ({ cyclesAlone }) => (cyclesAlone === null ? "–" : signed(cyclesAlone - cycles[0]));
  table(card(parent, "Config changes"), config, [
    { title: "key", kind: "code", text: ({ key }) => key },
    { title: "before", kind: "number", text: ({ before }) => before },
    { title: "after", kind: "number", text: ({ after }) => after },
    ...(simulated ? [{ title: "cycles added alone", kind: "number", text: alone }] : []),
  ]);
}

function diffCards(parent, diff, timeline) {
  changeCards(parent, diff, timeline);
  configChangeCard(parent, diff);
  countCard(parent, "Critical path by cause", "cause", diff.causes, deltaColumn("cycles added", countDelta));
  countCard(parent, "Opcode counts", "opcode", diff.opcodes, { title: "change", kind: "number", text: (row) => signed(countDelta(row)) });
}

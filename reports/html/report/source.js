// A program's source, with each line's cycles on the critical path.

const programLines = ({ kernel }) => (kernel.program.split ??= kernel.program.text.replace(/\r?\n$/, "").split(/\r?\n/));

function sourceCard(parent, run, timeline) {
  const { name, lines } = run.kernel.program;
  const used = new Map(lines.map(([line, count, cycles, cause]) => [line, { count, cycles, cause }]));
  const heaviest = lines.reduce((best, line) => (line[2] > best[2] ? line : best), [1, 0, 0]);
  const section = card(parent, `Source: ${name}`, "Each line's cycles on the critical path. A line's number leads to its instructions.").classed("source", true);
  const box = scrollBox(section);
  const number = (cell, line) => {
    if (!used.has(line) || !timeline) return cell.classed("muted", true).text(line);
    linkButton(cell, line, () => timeline.search.go(`line ${line}`, run)).attr("aria-label", `Line ${line} in the timeline`);
  };
  const cyclesOf = (line) => used.get(line)?.cycles ?? 0;
  const causeOf = (line) => run.explanation.causes[used.get(line).cause];
  const rows = table(box, d3.range(1, programLines(run).length + 1), [
    { title: "line", kind: "number", draw: number },
    { title: "runs", kind: "number", text: (line) => (used.has(line) ? whole(used.get(line).count) : "") },
    { title: "cycles", kind: "number", text: (line) => (cyclesOf(line) > 0 ? whole(cyclesOf(line)) : "") },
    { title: "share", kind: "number", text: (line) => (cyclesOf(line) > 0 ? percent(cyclesOf(line) / run.cycles) : "") },
    { title: "", draw: (cell, line) => cyclesOf(line) > 0 && bar(cell, [[cyclesOf(line) / heaviest[2], causeColour(causeOf(line))]]) },
    { title: "mostly", kind: "muted cause", text: (line) => (cyclesOf(line) > 0 ? causeOf(line).name : "") },
    { title: "source", kind: "code", text: (line) => programLines(run)[line - 1] },
  ], Infinity).node().rows;

  const centre = (row) => (box.node().scrollTop = row.offsetTop - box.node().clientHeight / 2);
  const mark = (line) => {
    section.select("[aria-current]").attr("aria-current", null);
    if (!line || !rows[line]) return;
    rows[line].setAttribute("aria-current", true);
    centre(rows[line]);
  };
  if (rows[heaviest[0]]) centre(rows[heaviest[0]]);
  timeline?.events.on(`choose.source${run.index}`, (token) => mark(token?.run === run && token.programLine));
  return (line) => {
    mark(line);
    section.node().scrollIntoView({ block: "nearest" });
    rows[line].querySelector("button")?.focus({ preventScroll: true });
  };
}

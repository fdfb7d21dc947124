// The panel about the instruction that was clicked.

// `producers` has null for each that the report does not hold. `reveal(block, position)` goes to another.
function showInstruction(panel, run, instruction, producers, reveal) {
  const { block, opcode, sequence, lane, line, source, fault, change, stamps } = instruction;
  panel.text("").attr("hidden", null);
  panel.append("h3").text(`${opcode.name}, sequence ${sequence}`);
  const facts = [`block ${block}`, run.lanes[lane].name, `trace line ${line}`, source, change, fault && "raised an exception"];
  panel.append("p").attr("class", "muted").text(facts.filter(Boolean).join(" · "));
  const parts = panel.append("div").attr("class", "columns").style("column-gap", "32px");

  const stay = (i) => stamps[i + 1] - stamps[i];
  table(parts.append("div").attr("class", "stamps"), d3.range(stamps.length), [
    { title: "timestamp", text: (i) => data.stamps[i] },
    { title: "cycle", kind: "number", text: (i) => whole(stamps[i]) },
    { title: "then", text: (i) => (stay(i) > 0 ? `${whole(stay(i))} ${data.stages[i]}` : "") },
    { title: "", draw: (cell, i) => stay(i) > 0 && bar(cell, [[stay(i) / (stamps[RETIRE] - stamps[ALLOC]), stageColours[i]]]) },
  ]);
  showDependence(parts.append("div"), run, instruction, producers, reveal);
  const operands = parts.append("div").attr("class", "operands");
  for (const kind of ["inputs", "outputs", "scalars"]) {
    if (instruction[kind].length > 0) operands.append("div").attr("class", "muted").text(kind);
    for (const operand of instruction[kind]) operands.append("p").attr("class", "code").text(operand);
  }
}

function showDependence(parent, run, instruction, producers, reveal) {
  const held = producers.filter(Boolean);
  const link = (cell, { block, position, opcode, sequence }) =>
    cell.append("button").attr("class", "link").text(`${opcode.name}, sequence ${sequence}`).on("click", () => reveal(block, position));
  const list = parent.append("div").attr("class", "producers");
  table(list, held, [
    { title: producers.length > 0 ? "producer" : "no producers", draw: link },
    { title: held.length > 0 ? "completed" : "", kind: "number", text: ({ stamps }) => whole(stamps[COMPLETE]) },
  ]);
  if (held.length < producers.length) {
    list.append("p").attr("class", "muted").text(`${counted(producers.length - held.length, "producer")} outside this report`);
  }
  table(parent.append("div").style("margin-top", "8px"), instruction.steps, [
    { title: `${instruction.steps.length > 0 ? "on" : "not on"} the critical path`, text: ({ cause }) => run.explanation.causes[cause].name },
    { title: instruction.steps.length > 0 ? "cycles" : "", kind: "number", text: ({ begin, end }) => whole(end - begin) },
  ]);
}

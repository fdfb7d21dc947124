// The first screen: the time, the bottleneck and the best change.

const threeDigits = d3.format(",.3~r");
const settingsOf = ({ set }) => set.map((assignment) => `--set ${assignment}`).join(" ");
const microseconds = ({ cycles, megahertz }) => `${d3.format(",.3f")(cycles / megahertz)} µs`;

function answer(parent, title, text, detail) {
  const section = card(parent, title);
  section.append("div").attr("class", "answer").text(text);
  section.append("p").attr("class", "muted").text(detail);
  return section;
}

function timeAnswer(parent, run) {
  const { cycles, blocks, exceptions } = run;
  const details = [
    counted(d3.sum(blocks, ({ count }) => count), run.noun) + (blocks.length > 1 ? ` in ${counted(blocks.length, run.kernel ? "block" : "source")}` : ""),
    exceptions > 0 && counted(exceptions, "exception"),
  ];
  const time = run.megahertz > 0 ? `${microseconds(run)}, ${counted(cycles, "cycle")}` : counted(cycles, "cycle");
  answer(parent, "Time", time, details.filter(Boolean).join(" · "));
}

function bottleneckAnswer(parent, { cycles, explanation }) {
  const { bottleneck, causes } = explanation;
  if (bottleneck.cycles === 0) return;
  const share = percent(bottleneck.cycles / cycles);
  const largest = causes[0].name === bottleneck.name ? "" : ` · largest on the path: ${causes[0].name}`;
  answer(parent, "Bottleneck", bottleneck.name, `${share} of ${bottleneck.isBound ? "the run, whatever the schedule" : "the critical path"}${largest}`);
}

function bestChangeAnswer(parent, run) {
  const { cycles, explanation } = run;
  const { whatIfs, kernelWhatIfs } = explanation;
  const gain = (whatIf) => `${counted(whatIf.cycles, "cycle")}, ${whatIf.change}`;
  const [best, inKernel] = [whatIfs[0], kernelWhatIfs[0]].filter((whatIf) => whatIf?.cycles < cycles);
  const tried = whatIfs.length + kernelWhatIfs.length;
  if (tried === 0 && run.side) return;
  if (tried === 0) return answer(parent, "Best change", "none was simulated", "gfsim explain simulates those that the model proposes");
  if (!best) return answer(parent, "Best change", "none helps", `of the ${whole(tried)} that were simulated`);
  const section = answer(parent, "Best change", best.description, gain(best));
  if (best.set.length > 0) section.select("p").append("code").attr("class", "setting").text(settingsOf(best));
  if (inKernel) section.append("p").attr("class", "muted").text(`In the kernel: ${inKernel.description}, ${inKernel.change}`);
}

function answers(parent, run) {
  if (!run.explanation) return;
  const row = columns(parent).classed("answers", true);
  for (const add of [timeAnswer, bottleneckAnswer, bestChangeAnswer]) add(row, run);
}

// The Perfetto files, as Perfetto's own trace processor reads them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { csvRows, inFolder, shell } from "./shell.mjs";
import { loadTrace } from "./trace_processor.mjs";

const PROCESSOR = fileURLToPath(new URL("perfetto", import.meta.url));
if (!existsSync(PROCESSOR)) {
  console.log("SKIPPED: Perfetto's trace processor is missing; scripts/browser-tools fetches it with micromamba");
  process.exit();
}

const ON_TRACKS = "from slice join thread_track on track_id = thread_track.id join thread using (utid) join process using (upid)";

// It must load with nothing dropped, and no slice inside another.
async function load(command) {
  shell(`${command} --perfetto-out trace.json`);
  const select = await loadTrace(PROCESSOR, inFolder("trace.json"));
  assert.deepEqual(select("name, value", "from stats where severity != 'info' and value > 0"), []);
  assert.deepEqual(select("name", "from slice where depth > 0 and dur > 0"), []);
  return select;
}

await test("each instruction is a slice that is named by its opcode, and each arrow is bound", async () => {
  const select = await load("gfsim trace gen flash-attention --blocks 2 | gfsim run --trace - --set vec.count=2 --timestamps-out t.csv");
  const slices = select("process.name, extract_arg(slice.arg_set_id, 'args.sequence'), slice.name, thread.name, ts / 1000", ON_TRACKS);
  const expected = csvRows("t.csv").map((row) => [`core ${row.block}`, Number(row.sequence), row.opcode, row.engine + row.lane, Number(row.start)]);
  assert.deepEqual(slices.map(String).sort(), expected.map(String).sort());
  const arrows = Number(shell(`grep -c '"ph":"f"' trace.json`));
  assert.deepEqual(select("count(*)", "from flow"), [[arrows]]);
  assert.ok(select("name", "from counter_track").flat().includes("rob used"));
});

await test("the critical path covers the run", async () => {
  const select = await load("gfsim explain --config davinci4.toml --trace softmax.pto");
  assert.deepEqual(select("min(ts), sum(dur) / 1000", `${ON_TRACKS} where thread.name = 'critical path'`), [[0, 1211]]);
});

await test("a graph file on a trace has opcodes too, and one on tokens has their fields", async () => {
  let select = await load("gfsim graph --config davinci4.toml -o core.json; gfsim run --graph core.json --trace softmax.pto");
  assert.ok(select("name", "from slice").flat().includes("TROWMAX"));
  select = await load("gfsim graph --example task_scheduler -o g.json; gfsim run --graph g.json --random 20");
  assert.deepEqual(select("count(distinct extract_arg(arg_set_id, 'args.@token'))", "from slice"), [[20]]);
});

await test("a chip has a process for each core, and its slices are named by opcode", async () => {
  const select = await load("gfsim explain --config ascend-910b2.toml --trace attention.pto --arg n=256 --blocks 2 --what-ifs none");
  assert.deepEqual(select("process.name, thread.name", `${ON_TRACKS} where slice.name = 'TMATMUL' group by utid order by process.name`), [
    ["group0", "group0_cube_M"],
    ["group1", "group1_cube_M"],
  ]);
});

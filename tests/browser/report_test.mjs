// The report of a run: what it says, on any screen and for any model.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { closeBrowser, isFirefox, page, pageTest } from "./harness.mjs";
import { csvRows, inFolder, shell } from "./shell.mjs";
import { chosen, clickSlice, colourAt, cyclesInSight, find, shownStamps, stampsOf } from "./timeline.mjs";

const SOFTMAX = "gfsim explain --config reference.toml --trace softmax.pto --report-out report.html";

await pageTest("the first screen has the time, the bottleneck, the best change and the doubts", SOFTMAX, async (printed) => {
  assert.equal(await page.text("h1"), printed.split("\n")[0]);
  await page.text(".answers .card", "453 cycles");
  await page.text(".answers .card", "Bottleneck");
  const best = await page.text(".answers code", "--set");
  assert.equal(best, printed.match(/--set \S+/)[0]);
  await page.text(".note", "flat price");
  for (const selector of [".answers", ".note", "canvas"]) await page.inSight(selector);

  const expected = { "Critical path": "TROWMAX\t139\t30.7%", Utilization: "tma\t1\t56.5%", Queues: "window.vec0\n\nmean 2.75, peak 5 of 8", Topology: "dispatched.vec0", Config: "model.semantics\tfrozen\tstandard" };
  for (const [title, part] of Object.entries(expected)) assert.ok((await page.text(".card", part)).startsWith(title), title);
  await page.text(".status", "Cycles 0 to 453: every instruction");
  assert.deepEqual(await colourAt("tma0", 100), [0xdd, 0x8a, 0x14], "on the critical path");
  assert.deepEqual(await colourAt("tma0", 200), isFirefox ? [0x12, 0x16, 0x1c] : [0xf3, 0xf5, 0xf8], "idle");
});

const GEMM = "gfsim trace gen gemm | gfsim run --config davinci4.toml --trace - --report-out report.html";

await pageTest("a share is rounded one way, the fullest queue is first, and the roofline has the run", GEMM, async () => {
  const [share] = (await page.text("h1")).match(/[\d.]+%/);
  await page.text(".answers .card", `the cube lanes\n\n${share} of the run`);
  assert.equal((await page.text(".card", "Utilization\n")).split(share).length, 3, `${share} as busy, and as the bound`);
  await page.text(".answers code", "--set");
  await page.text(".queues h3");
  const fullness = (await page.texts(".queues .charts p")).map((text) => text.match(/mean (\S+), peak \S+ of (\S+),/)).map(([, mean, size]) => mean / size.replace(",", ""));
  assert.ok(fullness.length > 3 && fullness.every((value, i) => i === 0 || value <= fullness[i - 1] + 0.01), String(fullness));
  const [dot, roof] = [await page.box(".roofline circle"), await page.box(".roofline svg > path:last-of-type")];
  assert.ok(dot.y + dot.height / 2 >= roof.y - 2, "the run lies under the roof");
  assert.match(await page.text(".card", "On-chip memory"), /Acc\t\S+ KiB\t128 KiB/i);
});

const METERED = "gfsim trace gen random-mixed --records 300 --blocks 3 | gfsim run --trace - --report-out report.html --timestamps-out t.csv";

await pageTest("the chart of a core's ROB follows from its timestamps", METERED, async () => {
  const rows = csvRows("t.csv").filter(({ block }) => block === "1");
  const cycles = Number(rows.at(-1).retire) + 1;
  const heldAt = (cycle) => rows.filter(({ alloc, retire }) => alloc <= cycle && cycle < retire).length;
  const mean = rows.reduce((sum, { alloc, retire }) => sum + (retire - alloc), 0) / cycles;
  const peak = Math.max(...rows.map(({ alloc }) => heldAt(Number(alloc))));
  await page.tab.select(".queues select", "block 1");
  await page.text(".queues .charts > div", `rob\n\nmean ${Number(mean.toFixed(2))}, peak ${peak} of 64`);
});

const PROGRAM = `func.func @twice() {
  %tile = pto.alloc_tile : !pto.tile_buf<loc=vec, dtype=f32, rows=64, cols=64, v_row=64, v_col=64, blayout=row_major, slayout=none_box, fractal=512, pad=0>
  pto.texp ins(%tile : TILE) outs(%tile : TILE)
  pto.tabs ins(%tile : TILE) outs(%tile : TILE) // <img src=x>
  return
}
`;

function programReport() {
  writeFileSync(inFolder("twice.pto"), PROGRAM.replaceAll("TILE", PROGRAM.match(/!pto.*>/)[0]));
  return shell("gfsim run --trace twice.pto --blocks 2 --report-out report.html --timestamps-out t.csv");
}

await pageTest("a program's lines have their cycles, and lead to the timeline and back", programReport, async () => {
  const [, cycles] = await cyclesInSight();
  const byLine = await page.texts(".source td:nth-child(3)");
  assert.equal(byLine.reduce((sum, text) => sum + Number(text), 0), cycles);
  await page.click(".source button", "4");
  await chosen("TABS");
  await page.text(".found", "1 of 2");
  await page.inSight(".instruction");
  await page.text(".source [aria-current]", "// <img src=x>");
  await find("TEXP");
  await page.click(".instruction .quote", "pto.texp");
  await page.text(".source [aria-current]", "pto.texp");
  await page.inSight(".source [aria-current]");
  await page.checkAccessibility();
});

await pageTest("a phone shows it all at a readable size, in the dark theme too", GEMM, async () => {
  if (!isFirefox) await page.tab.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  await page.until(() => getComputedStyle(document.body).backgroundColor === "rgb(18, 22, 28)");
  await page.text(".topology", "colours");
  await find("TMATMUL");
  await chosen("TMATMUL");
  for (const selector of ["canvas", ".instruction"]) await page.inSight(selector);
  await page.checkReadability();
  await page.checkAccessibility();
  if (!isFirefox) await page.tab.emulateMediaFeatures([]);
}, { width: 390, height: 750 });

const MARKUP = `</script><!--<img src="x" onerror="window.injected=1">&amp;`;
const MARKUP_NAME = "<b onclick='x'>&lt;.pto";

function reportWithMarkup() {
  const tile = { address: "0xfffffffffffffe00", dtype: "float32", shape: [1, 64], layout: MARKUP };
  const record = { opcode: "TADDS", output_tiles: [tile], input_tiles: [], scalar_inputs: [{ dtype: "enum", value: MARKUP }] };
  writeFileSync(inFolder(MARKUP_NAME), JSON.stringify({ ...record, source: { file: MARKUP, line: 7, column: 1 } }));
  return shell('gfsim explain --trace "$1" --report-out report.html', MARKUP_NAME);
}

await pageTest("markup in a trace's strings and file name shows as text", reportWithMarkup, async () => {
  await page.text("main > .muted", MARKUP_NAME);
  await page.text(".card td", `${MARKUP}:7`);
  await find("line 7");
  await page.text(".instruction > p", `${MARKUP}:7`);
  await page.text(".operands", `enum ${MARKUP}`);
  await page.text(".operands", "0xfffffffffffffe00 float32[1x64]");
  assert.deepEqual(await page.call(() => [document.querySelectorAll("img, [onclick]").length, "injected" in window]), [0, false]);
});

const DEADLOCK = "gfsim run --config reference.toml --trace softmax.pto --set rename.tile_tags=2 --report-out report.html || [ $? = 3 ]";

await pageTest("a deadlock is the verdict, with what ran before it", DEADLOCK, async () => {
  await page.text("h1", "Deadlock");
  await page.text(".note", "rename.tile_tags");
  await page.text(".note", "that the deadlock kept from finishing");
  await clickSlice("tma0", 64);
  await chosen("TLOAD, sequence 1");
});

const IDLE = "printf 'func.func @idle() {\\n  return\\n}\\n' | gfsim run --trace - --report-out report.html";

await pageTest("a program that makes no instructions has a report that says so", IDLE, () => page.text("h1", "nothing ran"));

const NARROWED = "gfsim trace gen softmax --blocks 3 | gfsim run --trace - --block 2 --cycles 300:400 --report-out report.html";

await pageTest("a narrowed report says so", NARROWED, async () => {
  await page.text(".note", "narrowed by --cycles 300:400 --block 2");
  assert.deepEqual(await cyclesInSight(), [300, 400]);
  await page.text(".card", "cycles 300 to 400 on block 2");
});

const TOKENS = "gfsim graph --example banked_memory -o g.json; gfsim run --graph g.json --random 50 --report-out report.html";

await pageTest("a graph's tokens have a report too", TOKENS, async () => {
  await page.text(".answers", "tokens");
  await find("7");
  await chosen("token 7");
  await page.text(".operands", " = ");
  await page.text(".queues h3");
});

const CHIP = `gfsim explain --config ascend-910b2.toml --set chip.groups=4 --set memory.l1_kib=1024 --trace gemm.pto --arg n=1024 --blocks 8 --what-ifs none \\
  --report-out report.html --summary-out s.json`;

await pageTest("a chip's report has its cores' lanes, its links and its memories", CHIP, async () => {
  const { links, cores } = JSON.parse(shell("cat s.json"));
  for (const link of ["hbm", "l2_reads"]) await page.text(".traffic h3", `${link} ${links[link].bytes.toLocaleString("en")} bytes`);
  assert.match(await page.text(".card", "On-chip memory"), /Mat\t\S+ KiB\t1,024 KiB/);
  await page.text(".card tr", "group3\t2\t");
  await find("TMATMUL");
  await page.text(".found", "1 of");
  await page.click("button", "Previous");
  await page.text(".instruction > p", `block 7 · ${cores[7].core}_cube_M`);
  await page.text(".core[aria-expanded=true]", cores[7].core);
  await page.tab.select(".queues select", "group2");
  await page.text(".topology", "group2, and what the cores share");
  assert.ok((await page.texts(".queues h3")).every((name) => name.startsWith("group2")));
});

const MILLION = "gfsim trace gen gemm --records 1000000 | gfsim run --trace - --report-out report.html --timestamps-out t.csv; sed -n '1p;900000p' t.csv > one.csv";

await pageTest("a million instructions stay under 10 MB, and each can be found", MILLION, async () => {
  assert.ok(statSync(inFolder("report.html")).size < 10e6);
  await page.text(".status", "zoom in for single instructions");
  const [row] = csvRows("one.csv");
  await find(row.sequence);
  await chosen(`${row.opcode}, sequence ${row.sequence}`);
  assert.deepEqual(await shownStamps(), stampsOf(row));
  await page.text(".status", "every instruction");
});

await closeBrowser();

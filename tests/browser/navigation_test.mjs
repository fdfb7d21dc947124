// Finding one's way in a timeline, of one run or of two.
import assert from "node:assert/strict";
import { closeBrowser, page, pageTest } from "./harness.mjs";
import { csvRows } from "./shell.mjs";
import { chosen, clickSlice, cyclesInSight, find, pointAt, shownStamps, stampsOf } from "./timeline.mjs";

const SOFTMAX = "gfsim run --config reference.toml --trace softmax.pto --report-out report.html --timestamps-out t.csv";
const hasFocus = (selector) => page.until((selector) => document.activeElement.matches(selector), selector);

await pageTest("the wheel scrolls the page, and with Ctrl zooms", SOFTMAX, async () => {
  await page.tab.mouse.move(...(await pointAt("vec0", 275)));
  await page.chord("Control", () => page.tab.mouse.wheel({ deltaY: -300 }));
  const [begin, end] = await cyclesInSight([0, 453]);
  assert.ok(begin > 100 && begin < 269 && end > 281 && end < 420, `${begin} to ${end}`);
  await page.tab.mouse.wheel({ deltaY: 100 });
  await page.until(() => scrollY > 0);
  assert.deepEqual(await cyclesInSight(), [begin, end]);
});

await pageTest("a slice shows what it waited for, Back returns, and the address keeps the view", SOFTMAX, async () => {
  await clickSlice("vec0", 275);
  await chosen("TROWEXPANDSUB, sequence 6");
  assert.deepEqual(await shownStamps(), stampsOf(csvRows("t.csv")[6]));
  assert.match(await page.text(".producers tr", "waited for"), /^TROWMAX/);
  await page.click(".producers button", "TLOAD, sequence 1");
  await page.text(".operands", "0x800000000000 float32");
  await page.call(() => history.back());
  await chosen("TROWEXPANDSUB, sequence 6");

  await page.click("button", "Zoom in");
  const zoomed = await cyclesInSight([0, 453]);
  const hash = await page.until(() => location.hash.includes("cycles") && location.hash);
  await page.open("report.html", { hash });
  await chosen("TROWEXPANDSUB, sequence 6");
  (await cyclesInSight([0, 453])).forEach((cycle, i) => assert.ok(Math.abs(cycle - zoomed[i]) <= 1));

  await page.click(".card button.link", "TROWMAX");
  await chosen("TROWMAX");
  for (const selector of ["canvas", ".instruction"]) await page.inSight(selector);
});

await pageTest("the search goes by sequence, opcode and line, forth and back", SOFTMAX, async () => {
  const assigns = csvRows("t.csv").filter(({ opcode }) => opcode === "TASSIGN");
  await find("tassign");
  await page.text(".found", `1 of ${assigns.length}`);
  await page.click("button", "Next");
  await chosen(`TASSIGN, sequence ${assigns[1].sequence}`);
  for (let i = 0; i < 2; i++) await page.click("button", "Previous");
  await chosen(`TASSIGN, sequence ${assigns.at(-1).sequence}`);
  await find("6");
  await chosen("TROWEXPANDSUB");
  await find("line 2");
  await chosen("TLOAD, sequence 1");
  await find("TCVT");
  await page.text(".found", "No match");
});

await pageTest("the keyboard alone zooms, pans, chooses and reads values", SOFTMAX, async () => {
  await page.text(".status", "every instruction");
  while (!(await page.call(() => document.activeElement.matches("canvas")))) await page.keyboard.press("Tab");
  await page.keyboard.press("+");
  const zoomed = await cyclesInSight([0, 453]);
  await page.keyboard.press("ArrowRight");
  assert.ok((await cyclesInSight(zoomed))[0] > zoomed[0]);
  await page.keyboard.press("Enter");
  await page.text(".instruction", "scalar0");
  await page.keyboard.press("ArrowDown");
  await chosen("TROWMAX");
  await page.chord("Shift", () => page.keyboard.press("ArrowRight"));
  await chosen("TROWEXPANDSUB");
  await page.checkAccessibility();

  await page.tab.focus(".producers button");
  await page.keyboard.press("Enter");
  await chosen("TROWMAX");
  await hasFocus(".instruction");
  await page.tab.focus("button.more");
  await page.keyboard.press("Enter");
  await hasFocus(".card *");
  await page.text(".queues h3");
  await page.call(() => document.querySelector(".queues [role=slider]").focus());
  await page.keyboard.press("ArrowRight");
  await page.until(() => document.getElementById("tooltip").textContent.endsWith("from cycle 2"));
});

const CORES = "gfsim trace gen softmax --blocks 24 | gfsim run --trace - --report-out report.html --timestamps-out t.csv";

await pageTest("any of 24 cores opens at full height, and has its row and its queues", CORES, async () => {
  await page.text(".card", "All 24 cores tie");
  await page.click(".sheet .core", "block 0");
  await page.text(".status");
  await page.click(".card td button", "block 17");
  await page.text(".core[aria-expanded=true]", "block 17");
  assert.deepEqual(await page.texts(".sheet .lane"), ["critical path", "scalar0", "vec0", "cube0", "tma0"]);
  const row = csvRows("t.csv").find(({ block, opcode }) => block === "17" && opcode === "TEXP");
  await clickSlice("vec0", (Number(row.start) + Number(row.complete)) / 2);
  await page.text(".instruction > p", "block 17 · vec0");
  assert.deepEqual(await shownStamps(), stampsOf(row));

  // The cores are alike, so each has the mean of all.
  const ofAll = await page.text(".queues .charts p");
  await page.call(() => document.querySelector(".queues .charts").remove());
  await page.tab.select(".queues select", "block 17");
  assert.equal(await page.text(".queues .charts p"), ofAll);
});

const DIFF = `gfsim trace gen softmax --blocks 2 -o a.pto; gfsim trace gen softmax --blocks 2 --columns 128 | sed 1d > b.pto
  gfsim diff a.pto b.pto --report-out report.html`;

await pageTest("a diff has both runs on one axis, links their instructions, and walks a group", DIFF, async () => {
  assert.equal((await page.texts("canvas")).length, 1);
  assert.deepEqual((await page.texts(".sheet .lane")).slice(2, 6), ["before: scalar0", "after: scalar0", "before: vec0", "after: vec0"]);
  await page.click("button.link", "2 changed TLOAD");
  await page.text(".instruction", "float32[64x128]");
  await page.text(".found", "1 of 2");
  // An instruction before it was removed, so its match has another position.
  await page.text(".match", "before: TLOAD, sequence 1");
  await page.keyboard.press("Enter");
  await page.text(".instruction > p", "after · block 1");
  const stamps = await shownStamps();
  await page.click(".match button", "before: TLOAD, sequence 1");
  await page.text(".instruction", "float32[64x256]");
  assert.deepEqual(await shownStamps(), stamps);
  await page.text(".tabs [aria-pressed=true]", "before");
  await page.checkAccessibility();
});

const SUMMARIES = `for w in 1 4; do gfsim explain --trace softmax.pto --config davinci$w.toml --set model.price_policy=davincioo-v1 --summary-out $w.json; done
  gfsim diff 1.json 4.json --report-out report.html`;

await pageTest("a diff of summaries has the totals, the config and the doubts", SUMMARIES, async () => {
  await page.text(".figures", (await page.text("h1")).match(/\(.*?%\)/)[0]);
  await page.text(".figures", "453");
  await page.text(".card", "frontend_width.width\t1\t4");
  await page.text(".note", "flat price");
});

const STUCK = `printf '[rename]\\ntile_tags = 2\\n' > few.toml; echo older > report.html
  gfsim diff --trace softmax.pto --config davinci4.toml --config few.toml --report-out report.html || [ $? = 3 ]`;

await pageTest("a diff whose second run deadlocks says so", STUCK, async () => {
  await page.text("h1", "The run after deadlocks");
  await page.text(".note", "rename.tile_tags");
  await page.text(".figures", "1,211");
});

await closeBrowser();

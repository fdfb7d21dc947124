// The HTML reports, in headless Chromium. GFSIM names the program to test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { Browser } from "./chromium.mjs";

const folder = mkdtempSync(join(tmpdir(), "gfsim-reports-"));
const browser = new Browser();
const REPORT = join(folder, "report.html");

function shell(command, ...args) {
  const env = { ...process.env, PATH: `${dirname(process.env.GFSIM)}:${process.env.PATH}` };
  return execFileSync("bash", ["-c", command, "bash", ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

// Runs a command that writes report.html, and gives `check` the page, which must stay free of faults.
function reportTest(name, command, check) {
  return test(name, async () => {
    const printed = typeof command === "string" ? shell(command) : command();
    const page = await browser.open(REPORT);
    await check(page, printed);
    assert.deepEqual(page.faults, []);
    await page.send("Page.close");
  });
}

const numberIn = (text) => Number(text.replaceAll(",", ""));

async function cyclesInSight(page, otherThan = []) {
  const read = (old) => {
    const range = document.querySelector(".status").innerText.match(/Cycles (\S+) to (\S+):/)?.slice(1);
    return range && range.map((text) => text.replaceAll(",", "")).join() !== old && range;
  };
  return (await page.until(read, otherThan.join())).map(numberIn);
}

// The point of the timeline at a cycle, in the first swimlane of that name.
async function pointAt(page, lane, cycle) {
  const [begin, end] = await cyclesInSight(page);
  const canvas = await page.box("canvas");
  const label = await page.box(".lane", lane);
  return [canvas.x + (canvas.width * (cycle - begin)) / (end - begin), label.y + label.height / 2];
}

// Instructions are unpacked after the first paint, and until then a click zooms.
async function clickInstruction(page, lane, cycle) {
  await page.text(".status", "every instruction");
  await page.clickAt(...(await pointAt(page, lane, cycle)));
}

function colourAt(page, [x, y]) {
  const read = (x, y) => {
    const canvas = document.querySelector("canvas");
    const { left, top } = canvas.getBoundingClientRect();
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    pixel.drawImage(canvas, Math.round(left - x), Math.round(top - y));
    return [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  return page.call(read, x, y);
}

const shownStamps = (page) => page.call(() => [...document.querySelectorAll(".stamps td.number")].map((cell) => cell.innerText.replaceAll(",", "")));

const SOFTMAX = "gfsim explain --config davinci4.toml --trace softmax.pto --report-out report.html";

await reportTest("the report has the verdict and every section", SOFTMAX, async (page, printed) => {
  assert.equal(await page.text("h1"), printed.split("\n")[0]);
  await page.text(".status", "Cycles 0 to 452: every instruction");
  const expected = {
    "Critical path": "execution: vec TROWMAX\t139",
    Utilization: "tma0\t56.6%",
    "What if": "--set tma_cost.bandwidth_bytes_per_cycle=1024",
    Topology: "dispatched.vec0",
    "Time in each stage": "TROWMAX\t1\t0.0\t0.0\t128.0\t0.0\t139.0\t2.0",
    Occupancy: "rob mean 8.31 of 64",
    Config: "rob.entries = 64",
  };
  for (const [title, part] of Object.entries(expected)) assert.ok((await page.text(".card", part)).startsWith(title), title);
  assert.deepEqual(await colourAt(page, await pointAt(page, "tma0", 100)), [0xdd, 0x8a, 0x14], "on the critical path");
  assert.deepEqual(await colourAt(page, await pointAt(page, "tma0", 200)), [0xf3, 0xf5, 0xf8], "idle");
});

await reportTest("the wheel zooms, and a click shows timestamps and producers", SOFTMAX, async (page) => {
  await page.mouse("mouseWheel", ...(await pointAt(page, "vec0", 275)), { deltaX: 0, deltaY: -1000 });
  const [begin, end] = await cyclesInSight(page, [0, 452]);
  assert.ok(begin > 150 && begin < 269 && end > 281 && end < 400, `${begin} to ${end}`);

  await clickInstruction(page, "vec0", 275);
  await page.text(".instruction h3", "TROWEXPANDSUB, sequence 6");
  assert.deepEqual(await shownStamps(page), ["1", "1", "1", "269", "269", "281", "283"]);
  await page.click(".producers button", "TLOAD, sequence 1");
  await page.text(".operands", "0x800000000000 float32");
  await page.click("button", "Reset");
  await page.text(".status", "Cycles 0 to 452");
});

const MARKUP = `</script><!--<img src="//nowhere.invalid/x" onerror="window.injected=1">&amp;`;
const MARKUP_NAME = "<b onclick='x'>&lt;.pto";

function reportWithMarkup() {
  const tile = { address: "0xfffffffffffffe00", dtype: "float32", shape: [1, 64], layout: MARKUP };
  const record = { opcode: "TADDS", output_tiles: [tile], input_tiles: [], scalar_inputs: [{ dtype: "enum", value: MARKUP }] };
  writeFileSync(join(folder, "markup.jsonl"), JSON.stringify(record));
  const document = JSON.parse(shell("gfsim trace convert markup.jsonl -o markup.json --to canonical > /dev/null; cat markup.json"));
  delete document.metadata.content_hash;
  document.records[0].source = { file: MARKUP, line: 7, column: 1 };
  writeFileSync(join(folder, MARKUP_NAME), JSON.stringify(document));
  return shell('gfsim explain --trace "$1" --report-out report.html', MARKUP_NAME);
}

await reportTest("markup in a trace's strings and file name shows as text", reportWithMarkup, async (page) => {
  await page.text("main > .muted", MARKUP_NAME);
  await page.text(".card td", `${MARKUP}:7`);
  await clickInstruction(page, "vec0", 5);
  await page.text(".instruction > p", `${MARKUP}:7`);
  await page.text(".operands", `enum ${MARKUP}`);
  await page.text(".operands", "0xfffffffffffffe00 float32[1x64]");
  assert.deepEqual(await page.call(() => [document.querySelectorAll("img, [onclick]").length, "injected" in window]), [0, false]);
});

const MILLION = "gfsim trace gen gemm --records 1000000 | gfsim run --trace - --report-out report.html --timestamps-out t.csv";

await reportTest("a million instructions stay small, and each can be reached", MILLION, async (page) => {
  await page.text(".status", "zoom in for single instructions");
  assert.ok(statSync(REPORT).size < 10e6);
  console.log(`${statSync(REPORT).size} bytes, opened in ${await page.busySeconds()} s of the page's thread`);
  const everything = await cyclesInSight(page);
  await page.mouse("mouseWheel", ...(await pointAt(page, "cube0", 0.9 * everything[1])), { deltaX: 0, deltaY: -7000 });
  const [begin, end] = await cyclesInSight(page, everything);
  await page.text(".status", "every instruction");
  const row = shell(`awk -F, '$4 == "cube" && $10 > ${(begin + end) / 2} { print; exit }' t.csv`);
  const [, sequence, opcode, , , ...stamps] = row.trim().split(",");
  await clickInstruction(page, "cube0", (Number(stamps[4]) + Number(stamps[5])) / 2);
  await page.text(".instruction h3", `${opcode}, sequence ${sequence}`);
  assert.deepEqual(await shownStamps(page), stamps);
});

await reportTest("a deadlock is the verdict, with what ran before it", "gfsim run --trace softmax.pto --set rename.tile_tags=2 --report-out report.html; [ $? = 3 ]", async (page) => {
  await page.text("h1", "Deadlock");
  await page.text(".note", "rename.tile_tags");
  await page.text(".note", "that the deadlock kept from retiring");
  await clickInstruction(page, "tma0", 64);
  await page.text(".instruction h3", "TLOAD, sequence 1");
});

const NARROWED = "gfsim trace gen softmax --blocks 3 | gfsim run --trace - --block 2 --cycles 300:400 --report-out report.html";

await reportTest("a narrowed report says so", NARROWED, async (page) => {
  await page.text(".note", "narrowed by --cycles 300:400 --block 2");
  assert.deepEqual(await cyclesInSight(page), [300, 400]);
  await page.text(".card", "cycles 300 to 400 on block 2");
});

const DIFF = "gfsim trace gen softmax -o a.pto; gfsim trace gen softmax --columns 128 -o b.pto; gfsim diff a.pto b.pto --report-out report.html";

await reportTest("a diff links each change to its instruction, and has both runs", DIFF, async (page) => {
  await page.click("button.link", "changed TROWMAX");
  await page.text(".instruction", "float32[64x128]");
  await page.click(".tabs button", "Before");
  await page.text(".status", "Cycles 0 to 453");
});

const SUMMARIES = "for w in 1 4; do gfsim explain --trace softmax.pto --config davinci$w.toml --summary-out $w.json; done; gfsim diff 1.json 4.json --report-out report.html";

await reportTest("a diff of summaries has the totals and the config", SUMMARIES, async (page) => {
  await page.text(".figures", "453");
  await page.text(".card", "frontend_width.width\t1\t4");
});

const SWEEP = `gfsim trace gen layernorm -o '<img src=x>.pto'; gfsim sweep --trace softmax.pto --trace '<img src=x>.pto' \\
  --vary rob.entries=0..4 --vary vec.count=1,2 --cost rob.entries=1 --cost vec.count=3 --within 20% --report-out report.html`;

await reportTest("a sweep plots its points, front and effects, and keeps a trace's name as text", SWEEP, async (page, printed) => {
  await page.text("h1", printed.trim().split("\n").at(-1).replaceAll("--set ", ""));
  await page.text(".note", "2 points did not finish");
  await page.text("th", "<img src=x>.pto");
  const count = (selector) => page.call((selector) => document.querySelectorAll(selector).length, selector);
  assert.deepEqual([await count("#explorer circle"), await count(".effect"), await count("img")], [8, 2, 0]);
  const { x, y, width, height } = await page.call(() => [...document.querySelectorAll("#front circle")].at(-1).getBoundingClientRect().toJSON());
  await page.mouse("mouseMoved", x + width / 2, y + height / 2);
  await page.until(() => document.getElementById("tooltip").textContent.includes("rob.entries="));
  await page.call(() => Object.assign(document.getElementById("key"), { selectedIndex: 1 }).dispatchEvent(new Event("change")));
  await page.until(() => document.getElementById("explorer").textContent.includes("vec.count"));
});

await browser.close();
rmSync(folder, { recursive: true });

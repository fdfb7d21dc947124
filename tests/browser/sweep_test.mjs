// The page of a sweep.
import assert from "node:assert/strict";
import { closeBrowser, page, pageTest } from "./harness.mjs";

const SWEEP = `gfsim trace gen layernorm -o '<img src=x>.pto'; gfsim sweep --trace softmax.pto --trace '<img src=x>.pto' \\
  --vary rob.entries=0..4 --vary vec.count=1,2 --cost rob.entries=1 --cost vec.count=3 --within 20% --budget 8 --report-out report.html`;
const DOUBLING = "gfsim sweep --trace softmax.pto --vary tma_cost.bandwidth_bytes_per_cycle=1..65536:x2 --report-out report.html";

await pageTest("a sweep marks the chosen point, gives each failure's reason, and keeps a trace's name as text", SWEEP, async (printed) => {
  const verdict = printed.trim().split("\n").at(-1);
  await page.text("h1", verdict.replaceAll("--set ", ""));
  const marked = await page.texts("tr.chosen td:nth-child(2)");
  assert.deepEqual(marked, Array(2).fill(verdict.match(/rob.entries=(\d+)/)[1]));
  await page.text("th", "worst slowdown");
  await page.text("#failures td", "rob.entries must be a whole number from 1");
  await page.text("th", "<img src=x>.pto");
  assert.equal((await page.texts("img")).length, 0);
  await page.checkAccessibility();
});

await pageTest("the keyboard reads the dots, and chooses the key", SWEEP, async () => {
  await page.keyboard.press("Tab");
  await page.text("#tooltip", "cost 4\n");
  await page.keyboard.press("End");
  await page.text("#tooltip", "rob.entries=4\nvec.count=2");
  await page.tab.focus("#key");
  await page.keyboard.press("ArrowDown");
  await page.until(() => document.getElementById("explorer").textContent.includes("vec.count"));
});

for (const width of [1280, 375]) {
  await pageTest(`a doubling sweep has log axes, units and labels apart, ${width} pixels wide`, DOUBLING, async () => {
    const edges = (selector) => page.call((selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect().toJSON()), selector);
    const dots = (await edges("#explorer .dots circle")).slice(0, 17).map(({ left }) => left).sort((a, b) => a - b);
    for (let i = 2; i < dots.length; ++i) assert.ok(Math.abs(dots[i] - dots[i - 1] - (dots[1] - dots[0])) < 1);
    for (const plot of ["#explorer", ".effect"]) {
      const labels = await edges(`${plot} .x text`);
      assert.ok(labels.length >= 3 && labels.every(({ left }, i) => i === 0 || left > labels[i - 1].right));
    }
    assert.ok((await page.texts(".effect text")).includes("10×"));
    await page.checkReadability();
  }, { width });
}

await closeBrowser();

// The page of a sweep.
import assert from "node:assert/strict";
import { closeBrowser, page, pageTest } from "./harness.mjs";

const SWEEP = `gfsim trace gen layernorm -o '<img src=x>.pto'; gfsim sweep --trace softmax.pto --trace '<img src=x>.pto' \\
  --vary rob.entries=0..4 --vary vec.count=1,2 --cost rob.entries=1 --cost vec.count=3 --within 20% --report-out report.html`;

await pageTest("a sweep plots its points, front and effects, and keeps a trace's name as text", SWEEP, async () => {
  await page.text("th", "<img src=x>.pto");
  assert.equal((await page.texts("img")).length, 0);
  await page.checkAccessibility();
});

await closeBrowser();

// Runs gfsim, and opens its pages in a headless browser. GFSIM names the program, and CHROMIUM or FIREFOX the browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { inFolder, shell } from "./shell.mjs";

// Only a fault takes this long, even on a loaded machine.
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120000);
export const isFirefox = Boolean(process.env.FIREFOX);

// Neither browser can look up a host. Firefox has the dark theme throughout, since a page cannot switch it there.
const browser = await puppeteer.launch({
  timeout: PATIENCE_MS,
  ...(isFirefox
    ? {
        browser: "firefox",
        executablePath: process.env.FIREFOX,
        extraPrefsFirefox: { "network.dns.disabled": true, "layout.css.prefers-color-scheme.content-override": 0, "general.smoothScroll": false },
      }
    : {
        executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
        pipe: true,
        // As root it does not start with its sandbox.
        args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-gpu", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
      }),
});
const tab = await browser.newPage();
tab.setDefaultTimeout(PATIENCE_MS);

const faults = [];
tab.on("pageerror", (error) => faults.push(error.stack ?? error.message));
tab.on("console", (message) => ["error", "warn"].includes(message.type()) && faults.push(message.text()));
tab.on("request", (request) => /^(file|data|about):/.test(request.url()) || faults.push(`request for ${request.url()}`));

export const page = {
  tab,
  keyboard: tab.keyboard,
  call: (code, ...args) => tab.evaluate(code, ...args),

  async open(file, { width = 1280, height = 720, hash = "" } = {}) {
    await tab.goto("about:blank");
    await tab.setViewport({ width, height });
    await tab.goto(pathToFileURL(inFolder(file)).href + hash);
  },

  async until(code, ...args) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && faults.length === 0; await sleep(20)) {
      const value = await tab.evaluate(code, ...args);
      if (value) return value;
    }
    throw new Error(`never true: ${code} with ${JSON.stringify(args)}; faults: ${faults}`);
  },

  // Waits for a visible element whose text has `part`, and returns all of that text.
  text(selector, part = "") {
    const find = (selector, part) => [...document.querySelectorAll(selector)].find((one) => one.checkVisibility() && one.innerText.includes(part))?.innerText;
    return this.until(find, selector, part);
  },

  texts: (selector) => tab.evaluate((selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent), selector),

  // The place of the first visible element whose text has `part`.
  box(selector, part = "", scroll = false) {
    const find = (selector, part, scroll) => {
      const element = [...document.querySelectorAll(selector)].find((one) => one.checkVisibility() && one.textContent.includes(part));
      if (scroll) element?.scrollIntoView({ block: "nearest" });
      return element?.getBoundingClientRect().toJSON();
    };
    return this.until(find, selector, part, scroll);
  },

  async click(selector, part) {
    const { x, y, width, height } = await this.box(selector, part, true);
    await tab.mouse.click(Math.round(x + width / 2), Math.round(y + height / 2));
  },

  // Waits until all of an element is on the screen.
  inSight(selector) {
    return this.until((selector) => {
      const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
      return top > -1 && bottom < innerHeight + 1;
    }, selector);
  },

  async chord(modifier, act) {
    await tab.keyboard.down(modifier);
    await act();
    await tab.keyboard.up(modifier);
  },

  // Fails on what axe-core calls serious or critical.
  async checkAccessibility() {
    await tab.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    const violations = await tab.evaluate(async () => (await globalThis.axe.run({ resultTypes: ["violations"], preload: false })).violations);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  },

  // Fails if the page scrolls sideways, or any text is drawn smaller than 11 pixels.
  async checkReadability() {
    const measure = () => {
      const sizes = [...document.querySelectorAll("main *")].filter((one) => one.children.length === 0 && one.textContent && one.checkVisibility()).map((one) => {
        const { a = 1, b = 0 } = one.getScreenCTM?.() ?? {};
        return parseFloat(getComputedStyle(one).fontSize) * Math.hypot(a, b);
      });
      return { smallest: Math.min(...sizes), overflow: document.documentElement.scrollWidth - innerWidth };
    };
    const { smallest, overflow } = await tab.evaluate(measure);
    assert.ok(smallest >= 10.99 && overflow <= 0, `text of ${smallest} px, and ${overflow} px too wide`);
  },
};

// Runs a command that writes report.html, and opens that. `check` gets what it printed. The page must stay free of faults.
export function pageTest(name, command, check, options = {}) {
  return test(name, async () => {
    faults.length = 0;
    const printed = typeof command === "string" ? shell(command) : command();
    await page.open("report.html", options);
    await check(printed);
    assert.deepEqual(faults, []);
  });
}

export const closeBrowser = () => browser.close();

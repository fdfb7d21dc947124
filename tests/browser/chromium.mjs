// Drives headless Chromium over its DevTools pipe, so the tests need no package from npm.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--disable-dev-shm-usage", "--remote-debugging-pipe",
];

export class Browser {
  constructor(program = process.env.CHROMIUM ?? "chromium") {
    this.profile = mkdtempSync(join(tmpdir(), "gfsim-chromium-"));
    // As root it does not start with its sandbox.
    const flags = [...FLAGS, `--user-data-dir=${this.profile}`, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
    this.process = spawn(program, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.exited = once(this.process, "exit");
    this.calls = [];
    this.pages = new Map();
    let unfinished = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unfinished + text).split("\0");
      unfinished = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive({ id, result, error, method, params, sessionId }) {
    if (id === undefined) return this.pages.get(sessionId)?.hear(method, params);
    error ? this.calls[id].reject(new Error(error.message)) : this.calls[id].resolve(result);
  }

  send(method, params = {}, sessionId = undefined) {
    return new Promise((resolve, reject) => {
      const id = this.calls.push({ resolve, reject }) - 1;
      this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  }

  async open(file, { width = 1400, height = 1000, deviceScaleFactor = 1 } = {}) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page((method, params) => this.send(method, params, sessionId), pathToFileURL(file).href);
    this.pages.set(sessionId, page);
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await page.send(`${domain}.enable`);
    await page.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false });
    await page.send("Page.navigate", { url: page.url });
    await page.until(() => document.readyState === "complete" && location.protocol === "file:");
    return page;
  }

  async close() {
    this.send("Browser.close");
    await this.exited;
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

class Page {
  constructor(send, url) {
    Object.assign(this, { send, url });
    this.faults = []; // errors, console messages, and requests for anything but the page
  }

  hear(method, params) {
    if (method === "Runtime.exceptionThrown") this.faults.push(params.exceptionDetails.exception?.description ?? params.exceptionDetails.text);
    if (method === "Runtime.consoleAPICalled") this.faults.push(`console.${params.type}: ${params.args[0]?.value}`);
    if (method === "Log.entryAdded") this.faults.push(params.entry.text);
    const url = method === "Network.requestWillBeSent" ? params.request.url : this.url;
    if (url !== this.url && !url.startsWith("data:")) this.faults.push(`request for ${url}`);
  }

  // Calls a function in the page.
  async call(code, ...args) {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }

  async until(code, ...args) {
    for (const deadline = Date.now() + 30000; Date.now() < deadline; await sleep(20)) {
      const value = await this.call(code, ...args);
      if (value) return value;
    }
    throw new Error(`never true: ${code} with ${JSON.stringify(args)}; faults: ${this.faults}`);
  }

  // Waits for a visible element whose text has `part`, and returns all of that text.
  text(selector, part = "") {
    const find = (selector, part) => [...document.querySelectorAll(selector)].find((one) => one.offsetParent && one.innerText.includes(part))?.innerText;
    return this.until(find, selector, part);
  }

  // The place of the first visible element whose text has `part`, once it is scrolled into sight.
  box(selector, part = "") {
    const find = (selector, part) => {
      const element = [...document.querySelectorAll(selector)].find((one) => one.offsetParent && one.textContent.includes(part));
      element?.scrollIntoView({ block: "nearest" });
      return element?.getBoundingClientRect().toJSON();
    };
    return this.until(find, selector, part);
  }

  // The processor time of the page's thread, which other work on the machine does not stretch.
  async busySeconds() {
    const { metrics } = await this.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value;
  }

  mouse(type, x, y, more = {}) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  }

  async clickAt(x, y) {
    for (const type of ["mousePressed", "mouseReleased"]) await this.mouse(type, x, y, { button: "left", clickCount: 1 });
  }

  async click(selector, part) {
    const { x, y, width, height } = await this.box(selector, part);
    await this.clickAt(x + width / 2, y + height / 2);
  }
}

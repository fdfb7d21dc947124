// What a user does to a report's timeline, and sees in it.
import { page } from "./harness.mjs";

export const numberIn = (text) => Number(text.replaceAll(",", ""));

// Waits until they are other than `old`.
export async function cyclesInSight(old = []) {
  const read = (old) => {
    const range = document.querySelector(".status").textContent.match(/Cycles (\S+) to (\S+):/)?.slice(1);
    return range && range.map((text) => text.replaceAll(",", "")).join() !== old && range;
  };
  return (await page.until(read, old.join())).map(numberIn);
}

// The point at a cycle, in the first row of that name.
export async function pointAt(row, cycle) {
  const [begin, end] = await cyclesInSight();
  await page.box("canvas", "", true);
  const [label, canvas] = [await page.box(".sheet > *", row), await page.box("canvas")];
  return [canvas.x + (canvas.width * (cycle - begin)) / (end - begin), label.y + label.height / 2].map(Math.round);
}

// Instructions are unpacked after the first paint that needs them.
export async function clickSlice(row, cycle) {
  await page.call(() => new Promise(requestAnimationFrame));
  await page.text(".status", "every ");
  await page.tab.mouse.click(...(await pointAt(row, cycle)));
}

// Near the top of the row, above any text.
export async function colourAt(row, cycle) {
  const read = ([x, y]) => {
    const canvas = document.querySelector("canvas");
    const { left, top } = canvas.getBoundingClientRect();
    const pixel = new OffscreenCanvas(1, 1).getContext("2d");
    pixel.drawImage(canvas, Math.round(left - x), Math.round(top - y + 9));
    return [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  return page.call(read, await pointAt(row, cycle));
}

export const chosen = (title) => page.text(".instruction h3", title);
export const shownStamps = async () => (await page.texts(".stamps td.number")).map((text) => text.replaceAll(",", ""));
export const stampsOf = (row) => ["alloc", "rename", "dispatch", "issue", "start", "complete", "retire"].map((stage) => row[stage]);

export async function find(query) {
  await page.call(() => document.querySelector("input[type=search]").select());
  await page.tab.focus("input[type=search]");
  await page.keyboard.type(query);
  await page.keyboard.press("Enter");
}

// Runs commands in a folder of their own, with the program that GFSIM names on the path.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const folder = mkdtempSync(join(tmpdir(), "gfsim-pages-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const inFolder = (name) => join(folder, name);

export function shell(command, ...args) {
  const env = { ...process.env, PATH: `${dirname(process.env.GFSIM)}:${process.env.PATH}` };
  return execFileSync("bash", ["-ec", command, "bash", ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
}

// The rows of a CSV file with no quoted cells, by the names in its header.
export function csvRows(name) {
  const [header, ...rows] = shell('cat "$1"', name).trim().split("\n").map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(header.map((column, i) => [column, cells[i]])));
}

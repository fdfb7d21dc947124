// scripts/lint runs ESLint with this, from the top of the repository.
import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// A page's scripts are joined into one, so each sees what the others declare at their top level.
function scriptsOfPage(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith(".js")).map((name) => `${folder}/${name}`);
  const declarations = ["reports/html/page.js", ...files].flatMap((file) => [...readFileSync(file, "utf8").matchAll(/^(?:const|let|class|(?:async )?function) (\[.*?\]|\w+)/gm)]);
  const names = ["d3", ...declarations.flatMap(([, declared]) => declared.match(/\w+/g))];
  return {
    files,
    languageOptions: { sourceType: "script", globals: { ...globals.browser, ...Object.fromEntries(names.map((name) => [name, "writable"])) } },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }], "no-unused-vars": ["error", { vars: "local" }] },
  };
}

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  ...["reports/html", "reports/html/report", "sweep/output"].map(scriptsOfPage),
];

// Lints the Python client and checks its format, with Astral's WebAssembly build of Ruff: it runs on any processor.
// With --write it formats the files.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const { Workspace, PositionEncoding } = createRequire(`${process.cwd()}/target/tools/lib/`)("@astral-sh/ruff-wasm-nodejs");
const project = readFileSync("clients/fmlv/pyproject.toml", "utf8");
const setting = (key) => JSON.parse(project.match(new RegExp(`^${key} = (.*)`, "m"))[1]);
const ruff = new Workspace(
  {
    "line-length": setting("line-length"),
    "target-version": "py310",
    lint: { select: setting("select"), isort: { "known-first-party": ["fmlv"] } },
  },
  PositionEncoding.Utf16,
);

for (const folder of ["clients/fmlv/src/fmlv", "clients/fmlv/tests"]) {
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".py")).map((name) => `${folder}/${name}`)) {
    if (process.argv.includes("--write")) writeFileSync(file, ruff.format(readFileSync(file, "utf8")));
    const text = readFileSync(file, "utf8");
    const problems = ruff.check(text).map((found) => `line ${found.start_location.row}: ${found.code} ${found.message}`);
    for (const problem of ruff.format(text) === text ? problems : [...problems, "not formatted"]) {
      console.error(`${file}: ${problem}`);
      process.exitCode = 1;
    }
  }
}

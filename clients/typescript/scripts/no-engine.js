// `connect` needs no engine, but a bundler must still find a module where it would be.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";

const REMEDY =
  "facedown-client was packed without its engine: run `npm run engine` before `npm pack`";

if (!existsSync("engine/engine.js")) {
  mkdirSync("engine", { recursive: true });
  writeFileSync("engine/facedown-files.json", '["engine.js"]');
  writeFileSync(
    "engine/engine.js",
    `export class Engine { constructor() { throw new Error(${JSON.stringify(REMEDY)}); } }\n`,
  );
}

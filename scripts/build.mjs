import { ensureBuilt } from "./ensure-built.mjs";

await ensureBuilt({ force: process.argv.includes("--force") });

import { ensureBuilt, ensureInstalled } from "./ensure-built.mjs";

if (process.argv.includes("--install-only")) ensureInstalled();
else await ensureBuilt({ force: process.argv.includes("--force") });

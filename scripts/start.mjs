import { ensureBuilt } from "./ensure-built.mjs";

await ensureBuilt();
// In this process rather than a child, so that a signal sent to npm reaches the server.
process.argv.splice(2, 0, "serve");
await import("../dist/countersign.js");

// The real server, background work included, without the console's pages.
import { COMMAND_LINE } from "@/lib/core/actor";
import { KIB } from "@/lib/core/bytes";
import { readConfig } from "@/lib/doors/runtime/config";
import { halt, resume } from "@/lib/gate/operate/halt";
import { sharedRuntime } from "@/lib/server/console/console-runtime";
import { startServer } from "@/lib/server/start-server";

void startServer(readConfig(process.env), { port: 0, host: "127.0.0.1", dev: false, apiOnly: true }).then((server) => {
  process.send?.(server.origin);
  // A message does on this thread what the console's button does.
  process.on("message", async (request) => {
    const { gate } = sharedRuntime().desk;
    if (request === "halt") await halt(gate, COMMAND_LINE, { account: "halted", level: "full" });
    if (request === "resume") await resume(gate, COMMAND_LINE, { account: "halted" });
    process.send?.(process.resourceUsage().maxRSS * KIB);
  });
  process.once("disconnect", () => server.stop().then(() => process.exit(0)));
});

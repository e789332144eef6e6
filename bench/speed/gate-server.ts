// The real server, background work included, without the console's pages.
import { readConfig } from "@/lib/doors/runtime/config";
import { startServer } from "@/lib/server/start-server";

void startServer(readConfig(process.env), { port: 0, host: "127.0.0.1", dev: false, apiOnly: true }).then((server) => {
  process.send?.(server.origin);
  process.once("disconnect", () => server.stop().then(() => process.exit(0)));
});

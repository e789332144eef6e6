import { DEFAULT_HOST, DEFAULT_PORT, readConfig } from "@/lib/doors/runtime/config";
import { type RunningServer, type ServerOptions, stopSignal } from "@/lib/doors/runtime/hosting";
import manifest from "@/package.json";
import { startServer } from "./start-server";

function announcement({ origin, publicUrl, setupUrl }: RunningServer): string {
  const lines = [`Countersign is listening at ${origin}`];
  if (publicUrl !== origin) lines.push(`Its public address is ${publicUrl}`);
  if (setupUrl) lines.push("", "Create the first user with this link. It works once, within 24 hours:", `  ${setupUrl}`);
  return `${lines.join("\n")}\n`;
}

/** Serves until it is signalled to stop, then finishes the work in flight and ends the process. */
export async function serve(options: Partial<ServerOptions> = {}): Promise<void> {
  const { port = DEFAULT_PORT, host = DEFAULT_HOST, dev = false, apiOnly } = options;
  const stopping = stopSignal();
  const server = await startServer(readConfig(process.env), { port, host, dev, apiOnly });
  process.stdout.write(announcement(server));
  server.log.info({ origin: server.origin, version: manifest.version }, "Started");
  server.log.info({ signal: await stopping }, "Stopping once the work in flight is done");
  await server.stop();
  server.log.info("Stopped");
  // Next keeps timers and watchers of its own.
  process.exit(0);
}

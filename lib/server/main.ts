import { runCli } from "@/lib/doors/cli/run";

// `countersign … | head` closes the pipe early, which is no failure of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

process.exitCode = await runCli(process.argv.slice(2), {
  env: process.env,
  writeOut: (text) => process.stdout.write(text),
  writeErr: (text) => process.stderr.write(text),
  drained: () => new Promise((resolve) => process.stdout.write("", (error) => resolve(!error))),
  // Loaded on demand, since most commands start no server.
  hosting: {
    serve: async (options) => (await import("./serve")).serve(options),
    startServer: async (config, options) => (await import("./start-server")).startServer(config, options),
  },
});

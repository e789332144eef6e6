import type { Database } from "@/db/database";
import type { OpenOptions } from "@/db/open";
import { type Config, readConfig } from "@/lib/doors/runtime/config";
import type { Hosting } from "@/lib/doors/runtime/hosting";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import type { Desk } from "@/lib/gate/desk";
import { printable, printableJson } from "./terminal";

export const EXIT = { done: 0, checkFailed: 1, badInput: 2 } as const;

/** What a command may touch of its process. */
export interface Terminal {
  env: NodeJS.ProcessEnv;
  writeOut(text: string): void;
  writeErr(text: string): void;
  /** Resolves once standard output can take more: false if its reader has gone. */
  drained?(): Promise<boolean>;
  /** Absent where commands run inside another program, which must not become a server. */
  hosting?: Hosting;
}

export interface Report {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise. */
  text: string;
  /** The command ran, and what it checked is not in order: exit status 1. */
  failed?: boolean;
}

/** Given to every command. An action calls `report` once, or throws a refusal. */
export interface Cli {
  readonly env: NodeJS.ProcessEnv;
  config(): Config;
  hosting(): Hosting;
  report(report: Report): void;
  readonly wantsJson: boolean;
  /** In place of a report: output of any length, no faster than it is read. */
  stream(chunks: AsyncIterable<string>): Promise<void>;
  /** A warning or progress, on standard error. */
  note(text: string): void;
  /** Opens the configured database for the length of `use`. */
  withRuntime<Result>(use: (runtime: Runtime) => Promise<Result>): Promise<Result>;
  withDesk<Result>(use: (desk: Desk) => Promise<Result>): Promise<Result>;
  /** Opens the database alone, with no gate. Read-only, it is not created, and an older one is read through an upgraded copy. */
  withDatabase<Result>(
    options: Pick<OpenOptions, "readOnly" | "ifOlder">,
    use: (db: Database) => Promise<Result>,
  ): Promise<Result>;
}

export function createCli(terminal: Terminal, wantsJson: boolean): Cli & { exitStatus(): number } {
  let status: number = EXIT.done;
  const config = (): Config => readConfig(terminal.env);
  const note = (text: string): void => terminal.writeErr(`${printable(text).trimEnd()}\n`);
  // Storage is loaded on demand, since help and the commands that reach a remote server need none.
  const withRuntime: Cli["withRuntime"] = async (use) => {
    const { openRuntime } = await import("@/lib/doors/runtime/runtime");
    const runtime = await openRuntime(config(), terminal.env);
    try {
      return await use(runtime);
    } finally {
      await runtime.close();
    }
  };
  return {
    env: terminal.env,
    config,
    hosting() {
      if (!terminal.hosting) throw new Error("This process cannot host a server.");
      return terminal.hosting;
    },
    exitStatus: () => status,
    report({ json, text, failed }) {
      if (failed) status = EXIT.checkFailed;
      terminal.writeOut(`${wantsJson ? printableJson(json) : printable(text).trimEnd()}\n`);
    },
    wantsJson,
    async stream(chunks) {
      for await (const chunk of chunks) {
        terminal.writeOut(printable(chunk));
        if ((await terminal.drained?.()) === false) return;
      }
    },
    note,
    withRuntime,
    withDesk: (use) => withRuntime(({ desk }) => use(desk)),
    async withDatabase(options, use) {
      const { openDatabase } = await import("@/db/open");
      const { databaseLocation, authToken } = config();
      const db = await openDatabase(databaseLocation, { ifOlder: "copy", ...options, authToken, onProgress: note });
      return use(db).finally(() => db.close());
    },
  };
}

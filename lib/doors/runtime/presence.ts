import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { sha256 } from "@/lib/core/hash";
import type { Config } from "./config";

const presenceSchema = z.object({ origin: z.url(), token: z.string(), pid: z.int().positive(), scope: z.string() });

/** A running server's note in the data directory, by which a stdio bridge finds it. */
export type Presence = z.output<typeof presenceSchema>;

const folderOf = (config: Config): string => join(config.dataDir, "servers");

/** A data directory can be shared between machines, or used beside another database. */
const scopeOf = ({ dataDir, databaseLocation }: Config): string =>
  sha256(`${hostname()} ${databaseLocation.replace(dataDir, "")}`);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Gives the function that withdraws the note. */
export async function announce(config: Config, server: Pick<Presence, "origin" | "token">): Promise<() => Promise<void>> {
  const draft = join(folderOf(config), randomUUID());
  const file = `${draft}.json`;
  await mkdir(folderOf(config), { recursive: true, mode: 0o700 });
  await writeFile(draft, JSON.stringify({ ...server, pid: process.pid, scope: scopeOf(config) }), { mode: 0o600 });
  await rename(draft, file);
  return () => rm(file, { force: true });
}

/** The servers of this machine and database. Damaged notes are passed over, and those of dead processes removed. */
export async function announcedServers(config: Config): Promise<Presence[]> {
  const names = await readdir(folderOf(config)).catch((): string[] => []);
  const found: Presence[] = [];
  for (const name of names.filter((each) => each.endsWith(".json"))) {
    const file = join(folderOf(config), name);
    const presence = await readFile(file, "utf8")
      .then((text) => presenceSchema.parse(JSON.parse(text)))
      .catch(() => null);
    if (presence?.scope !== scopeOf(config)) continue;
    if (isRunning(presence.pid)) found.push(presence);
    else await rm(file, { force: true });
  }
  return found;
}

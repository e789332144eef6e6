import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { parseInput, refusal } from "@/lib/core/errors";
import type { EmbeddingEndpoint } from "@/lib/core/memory/embedder";
import { addressSchema } from "@/lib/features/research/models/choice";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4400;

export interface BackupSchedule {
  folder: string;
  everyHours: number;
  keep: number;
}

export interface Heartbeat {
  /** A secret: whoever has it can tell the monitor that all is well. */
  url: string;
  everySeconds: number;
}

export interface Config {
  dataDir: string;
  /** A file in the data directory, or a libSQL server's URL. */
  databaseLocation: string;
  authToken: string | undefined;
  /** The origin used in links. Unless it is fixed, `serve` replaces it with the address it listens on. */
  publicUrl: string;
  publicUrlIsFixed: boolean;
  /** Signs session cookies. Without it, one is made and kept in the data directory. */
  sessionSecret: string | undefined;
  /** The private key that signs checkpoints. Without it, one is made and kept in the data directory. */
  signingKeyFile?: string | undefined;
  /** Where hybrid recall gets its vectors. */
  embedding?: EmbeddingEndpoint | undefined;
  backups?: BackupSchedule | undefined;
  heartbeat?: Heartbeat | undefined;
  logLevel: string;
  /** For each API key, in each server process. */
  requestsPerSecond: number;
}

const hasNoPath = (url: string): boolean => !URL.canParse(url) || new URL(url).href === `${new URL(url).origin}/`;

const hasNoLogin = (url: string): boolean => !URL.canParse(url) || new URL(url).username + new URL(url).password === "";

const environmentSchema = z.object({
  COUNTERSIGN_DATA: z.string().optional(),
  COUNTERSIGN_DATABASE_URL: z
    .url({ protocol: /^(libsql|https?|wss?)$/, error: "expected a libSQL server's URL, such as libsql://db.example.com" })
    .optional(),
  COUNTERSIGN_DATABASE_TOKEN: z.string().optional(),
  COUNTERSIGN_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: "expected an address such as https://countersign.example.com" })
    .refine(hasNoPath, "expected only a scheme, a host and a port, with no path")
    .optional(),
  COUNTERSIGN_SESSION_SECRET: z.string().min(32, "expected at least 32 characters").optional(),
  COUNTERSIGN_SIGNING_KEY_FILE: z.string().optional(),
  COUNTERSIGN_EMBEDDING_URL: addressSchema.refine((url) => !/[?#]/.test(url), "must have no query or fragment").optional(),
  COUNTERSIGN_EMBEDDING_MODEL: z.string().max(200).optional(),
  COUNTERSIGN_EMBEDDING_API_KEY: z.string().trim().optional(),
  COUNTERSIGN_BACKUP_DIR: z.string().optional(),
  COUNTERSIGN_BACKUP_HOURS: z.coerce.number({ error: "expected a number of hours" }).int().min(1).max(720).optional(),
  COUNTERSIGN_BACKUP_KEEP: z.coerce.number({ error: "expected a number of backups" }).int().min(1).optional(),
  COUNTERSIGN_HEARTBEAT_URL: z
    .url({ protocol: /^https?$/, error: "expected an address that starts with https:// or http://" })
    .max(2000)
    .refine(hasNoLogin, "it cannot hold a user name or password")
    .optional(),
  COUNTERSIGN_HEARTBEAT_SECONDS: z.coerce.number({ error: "expected a number of seconds" }).int().min(1).max(3600).optional(),
  COUNTERSIGN_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  COUNTERSIGN_RATE_LIMIT: z.coerce.number({ error: "expected a number of requests a second" }).int().min(1).default(1000),
});

function embeddingOf(settings: z.output<typeof environmentSchema>): EmbeddingEndpoint | undefined {
  const { COUNTERSIGN_EMBEDDING_URL: url, COUNTERSIGN_EMBEDDING_MODEL: model, COUNTERSIGN_EMBEDDING_API_KEY: apiKey } = settings;
  if (url && model) return { url: url.replace(/(\/embeddings)?\/?$/, ""), model, apiKey };
  if (url || model)
    throw refusal("invalid_input", "Set both COUNTERSIGN_EMBEDDING_URL and COUNTERSIGN_EMBEDDING_MODEL, or neither.");
  return undefined;
}

function backupsOf(settings: z.output<typeof environmentSchema>): BackupSchedule | undefined {
  const { COUNTERSIGN_BACKUP_DIR: folder, COUNTERSIGN_BACKUP_HOURS: hours, COUNTERSIGN_BACKUP_KEEP: keep } = settings;
  if (folder && settings.COUNTERSIGN_DATABASE_URL)
    throw refusal("invalid_input", "COUNTERSIGN_BACKUP_DIR: a database server is backed up with its own tools.");
  if (folder) return { folder: resolve(folder), everyHours: hours ?? 24, keep: keep ?? 7 };
  if (hours || keep) throw refusal("invalid_input", "COUNTERSIGN_BACKUP_DIR: name a folder, or no backups are made.");
  return undefined;
}

function heartbeatOf(settings: z.output<typeof environmentSchema>): Heartbeat | undefined {
  const { COUNTERSIGN_HEARTBEAT_URL: url, COUNTERSIGN_HEARTBEAT_SECONDS: seconds } = settings;
  if (url) return { url, everySeconds: seconds ?? 30 };
  if (seconds) throw refusal("invalid_input", "COUNTERSIGN_HEARTBEAT_URL: give an address, or no heartbeat is sent.");
  return undefined;
}

/** Reads the settings. A variable that is empty counts as unset. */
export function readConfig(env: Readonly<Record<string, string | undefined>>): Config {
  const settings = parseInput(environmentSchema, Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  const dataDir = resolve(settings.COUNTERSIGN_DATA ?? join(homedir(), ".countersign"));
  return {
    dataDir,
    databaseLocation: settings.COUNTERSIGN_DATABASE_URL ?? join(dataDir, "countersign.db"),
    authToken: settings.COUNTERSIGN_DATABASE_TOKEN,
    publicUrl: new URL(settings.COUNTERSIGN_PUBLIC_URL ?? `http://${DEFAULT_HOST}:${DEFAULT_PORT}`).origin,
    publicUrlIsFixed: settings.COUNTERSIGN_PUBLIC_URL !== undefined,
    sessionSecret: settings.COUNTERSIGN_SESSION_SECRET,
    signingKeyFile: settings.COUNTERSIGN_SIGNING_KEY_FILE && resolve(settings.COUNTERSIGN_SIGNING_KEY_FILE),
    embedding: embeddingOf(settings),
    backups: backupsOf(settings),
    heartbeat: heartbeatOf(settings),
    logLevel: settings.COUNTERSIGN_LOG_LEVEL,
    requestsPerSecond: settings.COUNTERSIGN_RATE_LIMIT,
  };
}

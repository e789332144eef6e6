import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { refusal } from "@/lib/core/errors";

const MAX_REPORTS = 10_000;
/** Hidden files and a spreadsheet program's lock files are not reports. */
const REPORT_NAME = /^(?!\.|~\$).*\.(html?|xlsx)$/i;
const CAUSES: Record<string, string> = { ENOENT: "no such folder", ENOTDIR: "it is not a folder", EACCES: "permission denied" };

export interface ReportFile {
  path: string;
  /** Changes when the file does. */
  stamp: string;
}

/** The reports in a folder, least recently saved first. */
export async function listReports(folder: string): Promise<ReportFile[]> {
  const entries = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    throw refusal("invalid_input", `${folder}: ${CAUSES[error.code ?? ""] ?? error.message}.`, error);
  });
  const names = entries.filter((name) => REPORT_NAME.test(name)).sort();
  if (names.length > MAX_REPORTS)
    throw refusal("too_large", `${folder}: it holds more than the limit of ${MAX_REPORTS} reports.`);
  const files: (ReportFile & { savedMs: number })[] = [];
  for (const name of names) {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => null);
    if (stats?.isFile()) files.push({ path, stamp: `${stats.size} ${stats.mtimeMs}`, savedMs: stats.mtimeMs });
  }
  return files.sort((a, b) => a.savedMs - b.savedMs);
}

/**
 * Each look gives the reports that are new or changed, once they have stayed the same since the look before: a terminal may
 * still be writing. It polls, because change notices do not cross network shares or virtual machines.
 */
export function watchReports(folder: string): () => Promise<string[]> {
  let seen = new Map<string, { stamp: string; given: boolean }>();
  return async () => {
    const before = seen;
    const files = await listReports(folder);
    seen = new Map(files.map(({ path, stamp }) => [path, { stamp, given: before.get(path)?.stamp === stamp }]));
    return files.map(({ path }) => path).filter((path) => seen.get(path)?.given && !before.get(path)?.given);
  };
}

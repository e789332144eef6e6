// Vitest's global set-up. A process or a worker starts several times faster from a bundle than from source, so one is made for the run.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { writeBundle } from "@/scripts/bundle.mjs";

const TEST_ENTRIES = {
  "dying-server": "testing/doors/dying-server.ts",
  "fake-mcp-server": "testing/fakes/alpaca/fake-mcp-server.ts",
};

/** A new folder in which a bundle finds its packages and the migrations. */
export async function makeBundleDir(): Promise<string> {
  const cache = join(import.meta.dirname, "../../node_modules/.cache");
  await mkdir(cache, { recursive: true });
  const dir = await mkdtemp(join(cache, "countersign-"));
  await writeFile(join(dir, "package.json"), '{"type":"module"}');
  return dir;
}

export const bundled = (entry: "countersign" | keyof typeof TEST_ENTRIES): string =>
  join(String(process.env.COUNTERSIGN_TEST_BUNDLE), `${entry}.js`);

export async function setup(project: TestProject): Promise<() => Promise<void>> {
  const dir = await makeBundleDir();
  process.env.COUNTERSIGN_TEST_BUNDLE = dir;
  const remove = (): Promise<void> => rm(dir, { recursive: true, force: true });
  // esbuild has printed the error. Only the tests that need the bundle should fail for it.
  const bundle = (): Promise<void> => writeBundle(dir, TEST_ENTRIES).catch(() => rm(bundled("countersign"), { force: true }));
  project.onTestsRerun(bundle);
  await bundle();
  return remove;
}

import type { BuildOptions } from "esbuild";

export function writeBundle(outdir: string, moreEntries?: Record<string, string>, overrides?: BuildOptions): Promise<void>;

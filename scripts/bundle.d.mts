export function writeBundle(outdir: string, moreEntries?: Record<string, string>): Promise<void>;

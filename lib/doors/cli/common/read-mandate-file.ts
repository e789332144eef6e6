import type { Mandate } from "@/lib/core/rules";
import { readInputFile } from "./files";

const MAX_MANDATE_BYTES = 1024 * 1024;

export async function readMandateFile(path: string): Promise<Mandate> {
  const { readMandate } = await import("@/lib/core/mandate/file");
  return readMandate(await readInputFile(path, MAX_MANDATE_BYTES), path);
}

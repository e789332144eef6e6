import { unzipSync } from "fflate";
import { decodeText } from "@/lib/core/decode-text";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";

export const MAX_UNPACKED_BYTES = 128 * 1024 * 1024;

/** The text of a workbook's XML parts, by path. The document properties, which name its owner, are never unpacked. */
export function unpackWorkbook(bytes: Uint8Array, fileName: string): (path: string) => string {
  let unpacked = 0;
  try {
    const parts = unzipSync(bytes, {
      // The unpacker writes no more than the size that a part declares.
      filter({ name, originalSize, size }) {
        if (!/^xl[/\\].*\.(xml|rels)$/i.test(name)) return false;
        unpacked += Math.max(originalSize, size);
        if (unpacked <= MAX_UNPACKED_BYTES) return true;
        throw refusal(
          "too_large",
          `${fileName}: it unpacks to more than the limit of ${MAX_UNPACKED_BYTES} bytes. Save it as CSV.`,
        );
      },
    });
    const byPath = new Map(Object.entries(parts).map(([name, part]) => [name.replaceAll("\\", "/").toLowerCase(), part]));
    return (path) => decodeText(byPath.get(path.toLowerCase()) ?? new Uint8Array());
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw refusal("invalid_input", `${fileName}: the workbook is damaged or cut short (${messageOf(error)}).`, error);
  }
}

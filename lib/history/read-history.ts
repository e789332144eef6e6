import { decodeText } from "@/lib/core/decode-text";
import { refusal } from "@/lib/core/errors";
import { readAlpacaActivities } from "./alpaca";
import type { History } from "./history";
import { readJsonRecords } from "./json-records";

export const MAX_HISTORY_BYTES = 32 * 1024 * 1024;

/** Reads and checks a whole history file. A fault is refused with its line and field. */
export function readHistory(bytes: Uint8Array, fileName: string): History {
  if (bytes.length > MAX_HISTORY_BYTES)
    throw refusal("too_large", `${fileName}: larger than the limit of ${MAX_HISTORY_BYTES} bytes.`);
  const history = readAlpacaActivities(readJsonRecords(decodeText(bytes), fileName), fileName);
  if (history.fills.length === 0) {
    throw refusal("invalid_input", `${fileName}: it has no fills. Expected Alpaca account activities of the type FILL, as JSON.`);
  }
  return history;
}

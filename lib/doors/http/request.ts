import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { printParseErrorCode, visit } from "jsonc-parser";
import { type Refusal, refusal } from "@/lib/core/errors";
import { describeBytes, MAX_JSON_DEPTH, MAX_JSON_VALUES } from "@/lib/doors/common/limits";

const tooLarge = (maxBytes: number): Refusal =>
  refusal("too_large", `body: larger than this route's limit of ${describeBytes(maxBytes)}.`);

/** Refuses as soon as the declared or the received length passes the limit, or `admit` throws on being told of it. */
export function readBody(request: IncomingMessage, maxBytes: number, admit?: (bytes: number) => void): Promise<Buffer> {
  function check(bytes: number): void {
    if (bytes > maxBytes) throw tooLarge(maxBytes);
    admit?.(bytes);
  }
  return new Promise((resolve, reject) => {
    const cutShort = (): void => reject(refusal("invalid_input", "body: the connection closed before it ended."));
    if (request.destroyed) return cutShort();
    check(Number(request.headers["content-length"] ?? 0));
    if ((request.headers["content-encoding"] ?? "identity") !== "identity") {
      return reject(refusal("invalid_input", "Content-Encoding: send the body uncompressed."));
    }

    // The listeners live as long as the request, so they let go of the chunks.
    const chunks: Buffer[] = [];
    let length = 0;
    const keep = (chunk: Buffer): void => {
      length += chunk.length;
      chunks.push(chunk);
      try {
        check(length);
      } catch (error) {
        request.off("data", keep).pause();
        chunks.length = 0;
        reject(error);
      }
    };
    request.on("data", keep);
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    request.on("error", cutShort);
  });
}

/** An empty value counts as absent, as a form sends it. A repeated name has no one meaning. */
export function readQuery(search: string): Record<string, string> {
  const query = new Map<string, string>();
  for (const [name, value] of new URLSearchParams(search)) {
    if (query.has(name)) throw refusal("invalid_input", `${name.slice(0, 80)}: it is given twice.`);
    if (value !== "") query.set(name, value);
  }
  return Object.fromEntries(query);
}

const MAX_KEY_SHOWN = 80;
const utf8 = new TextDecoder();

/** Lines and columns come in counted from 0. */
const faultAt = (line: number, column: number, message: string): Refusal =>
  refusal("invalid_input", `body, line ${line + 1}, column ${column + 1}: ${message}.`);

function decode(bytes: Buffer): string {
  // The decoder drops a byte order mark.
  if (isUtf8(bytes)) return utf8.decode(bytes);
  const repaired = Buffer.from(bytes.toString());
  const offset = bytes.findIndex((byte, index) => byte !== repaired[index]);
  throw refusal(
    "invalid_input",
    `body, byte ${offset < 0 ? bytes.length : offset + 1}: this is not UTF-8. Send the JSON as UTF-8.`,
  );
}

/** Stops at the first fault, so that no limit is passed by more than one token. */
function check(text: string): void {
  const open: (Set<string> | null)[] = [];
  let values = 0;
  const count = (): void => {
    values += 1;
    if (values > MAX_JSON_VALUES) throw refusal("too_large", `body: more than the limit of ${MAX_JSON_VALUES} JSON values.`);
  };
  const enter = (keys: Set<string> | null, line: number, column: number): void => {
    count();
    if (open.push(keys) > MAX_JSON_DEPTH) throw faultAt(line, column, `nested deeper than the limit of ${MAX_JSON_DEPTH} levels`);
  };
  const leave = (): void => void open.pop();

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => enter(new Set(), line, column),
      onArrayBegin: (_offset, _length, line, column) => enter(null, line, column),
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue(value, _offset, _length, line, column) {
        count();
        if (typeof value === "number" && !Number.isFinite(value)) throw faultAt(line, column, "the number is too large");
      },
      onObjectProperty(key, _offset, _length, line, column) {
        const keys = open.at(-1);
        // Parsers disagree on which of two values wins, and an order must have one reading.
        if (keys?.has(key)) throw faultAt(line, column, `the key ${JSON.stringify(key.slice(0, MAX_KEY_SHOWN))} appears twice`);
        if (key === "__proto__") throw faultAt(line, column, 'the key "__proto__" is not allowed');
        keys?.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
        throw faultAt(line, column, `this is not valid JSON (${cause.toLowerCase()})`);
      },
    },
    { disallowComments: true },
  );
}

const LONG_STRING_BYTES = 4096;
const [QUOTE, BACKSLASH, SPACE, LETTER_U] = [0x22, 0x5c, 0x20, 0x75];
const SHORT_ESCAPES = new Set(Buffer.from('"\\/bfnrt'));

/**
 * A copy for `check`, with spaces for the valid escapes far into a string, so every fault keeps its place.
 * Its scanner takes about 30 bytes of memory for each escape of a string, which may have millions.
 */
function withEscapesBlanked(bytes: Buffer): Buffer {
  const copy = Buffer.from(bytes);
  let lastQuoteAt = 0;
  let isInString = false;
  for (let at = 0; at < copy.length; at++) {
    if (copy[at] === QUOTE) [lastQuoteAt, isInString] = [at, !isInString];
    if (copy[at] !== BACKSLASH) continue;
    const letter = copy[at + 1] ?? 0;
    const isUnicode = letter === LETTER_U && /^[\da-f]{4}$/i.test(copy.toString("latin1", at + 2, at + 6));
    // The digits of a \u escape are plain text once it is gone.
    if (isInString && at - lastQuoteAt > LONG_STRING_BYTES && (isUnicode || SHORT_ESCAPES.has(letter))) {
      copy[at] = SPACE;
      copy[at + 1] = SPACE;
    }
    at += 1;
  }
  return copy;
}

/** Strict JSON in UTF-8, within the limits. Anything else is refused with its place. */
export function parseJsonBody(bytes: Buffer): unknown {
  const text = decode(bytes);
  if (text.trim() === "") throw refusal("invalid_input", "body: it is empty. Send a JSON object.");
  check(bytes.length > LONG_STRING_BYTES ? decode(withEscapesBlanked(bytes)) : text);
  return JSON.parse(text);
}

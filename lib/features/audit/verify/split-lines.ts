import { TextDecoder } from "node:util";

export const MAX_LINE_CHARACTERS = 16 * 1024 * 1024;

/** PowerShell's `>` writes UTF-16, behind a byte order mark. */
function decoderFor([first]: Uint8Array): TextDecoder {
  return new TextDecoder(first === 0xff ? "utf-16le" : first === 0xfe ? "utf-16be" : "utf-8");
}

/** Splits a stream into lines. One past the limit is handed on unfinished, for the verifier to refuse, and ends the stream. */
export async function* splitLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let unfinished = "";
  for await (const chunk of chunks) {
    decoder ??= decoderFor(chunk);
    const parts = decoder.decode(chunk, { stream: true }).split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? "";
    yield* parts;
    if (unfinished.length > MAX_LINE_CHARACTERS) break;
  }
  yield unfinished + (decoder?.decode() ?? "");
}

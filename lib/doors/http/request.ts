import type { IncomingMessage } from "node:http";
import { type Refusal, refusal } from "@/lib/core/errors";
import { describeBytes } from "@/lib/doors/common/limits";

const tooLarge = (maxBytes: number): Refusal =>
  refusal("too_large", `body: larger than this route's limit of ${describeBytes(maxBytes)}.`);

/** Refuses as soon as the declared or the received length passes the limit. */
export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const cutShort = (): void => reject(refusal("invalid_input", "body: the connection closed before it ended."));
    if (request.destroyed) return cutShort();
    if (Number(request.headers["content-length"]) > maxBytes) return reject(tooLarge(maxBytes));
    if ((request.headers["content-encoding"] ?? "identity") !== "identity") {
      return reject(refusal("invalid_input", "Content-Encoding: send the body uncompressed."));
    }

    const chunks: Buffer[] = [];
    let length = 0;
    const keep = (chunk: Buffer): void => {
      length += chunk.length;
      chunks.push(chunk);
      if (length <= maxBytes) return;
      request.off("data", keep);
      chunks.length = 0;
      reject(tooLarge(maxBytes));
    };
    request.on("data", keep);
    request.on("end", () => resolve(Buffer.concat(chunks)));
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

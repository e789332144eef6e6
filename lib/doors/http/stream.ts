import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";

/** A reader that takes nothing for this long is dropped. */
const STALL_MS = 60_000;

/** A reply too long to hold. Each chunk is made only when the reader has taken the one before. */
export class Streamed {
  constructor(
    readonly contentType: string,
    readonly chunks: AsyncIterable<string>,
  ) {}
}

/** If a chunk fails, the connection is cut, so that a part is never taken for the whole. */
export async function sendStream(response: ServerResponse, { contentType, chunks }: Streamed): Promise<void> {
  response.writeHead(200, {
    "content-type": `${contentType}; charset=utf-8`,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  });
  if (response.req.method === "HEAD") return void response.end();
  response.setTimeout(STALL_MS, () => response.destroy());
  await pipeline(chunks, response);
}

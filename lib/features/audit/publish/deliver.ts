import { join } from "node:path";
import { canonicalJson, sha256 } from "@/lib/core/hash";
import { SECOND_MS } from "@/lib/core/time";
import type { Checkpoint } from "../signing/format";
import { replaceFile } from "../signing/replace-file";
import type { Destination } from "./targets";

const DEADLINE_SECONDS = 5;

export interface Attempt {
  delivered: boolean;
  /** Never the URL, the answer's body or an error's message, any of which may repeat a secret. */
  result: string;
}

/** The name holds a hash of the text, so a checkpoint of a rewritten log can never replace the one that exposes it. */
async function write(folder: string, seq: number, json: string): Promise<Attempt> {
  const name = `checkpoint-${String(Math.trunc(seq)).padStart(12, "0")}-${sha256(json).slice(0, 32)}.json`;
  try {
    await replaceFile(join(folder, name), `${json}\n`);
    return { delivered: true, result: "Written" };
  } catch (error) {
    return { delivered: false, result: `Could not write (${(error as NodeJS.ErrnoException).code})` };
  }
}

async function post(url: string, json: string): Promise<Attempt> {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: json,
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE_SECONDS * SECOND_MS),
    });
    await response.body?.cancel();
    const redirected = response.status >= 300 && response.status < 400;
    return { delivered: response.ok, result: `HTTP ${response.status}${redirected ? ": redirects are not followed" : ""}` };
  } catch (error) {
    const { name, cause } = error as { name?: string; cause?: { code?: string } };
    if (name === "TimeoutError") return { delivered: false, result: `No answer in ${DEADLINE_SECONDS} seconds` };
    return { delivered: false, result: cause?.code ? `Could not connect (${cause.code})` : "Could not connect" };
  }
}

export function deliver({ kind, address }: Destination, checkpoint: Checkpoint): Promise<Attempt> {
  const json = canonicalJson(checkpoint);
  return kind === "folder" ? write(address, checkpoint.seq, json) : post(address, json);
}

const MAX_REPLY_BYTES = 48 * 1024 * 1024;

/** Null if the body is not JSON. */
export async function jsonOf(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    bytes += part.value.length;
    if (bytes > MAX_REPLY_BYTES) {
      await reader?.cancel();
      throw new Error(`the reply is over ${MAX_REPLY_BYTES / 1024 / 1024} MiB`);
    }
    chunks.push(part.value);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return null;
  }
}

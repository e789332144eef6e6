import { parentPort } from "node:worker_threads";
import { errorData } from "@/lib/core/errors";
import { parseLargeBody } from "@/lib/doors/http/large-body";

parentPort?.on("message", ({ id, bytes }: { id: number; bytes: Uint8Array }) => {
  try {
    const result = parseLargeBody(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    // Copied here, since zlib's buffers may be shared, and then handed over, so that the gate's thread copies nothing.
    const parts = Object.values(result.packedModel ?? {});
    for (const part of parts) part.deflated = new Uint8Array(part.deflated);
    parentPort?.postMessage(
      { id, result },
      parts.map(({ deflated }) => deflated.buffer as ArrayBuffer),
    );
  } catch (error) {
    parentPort?.postMessage({ id, error: errorData(error) });
  }
});

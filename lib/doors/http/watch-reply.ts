import type { ServerResponse } from "node:http";

const ACCESS_CHECK_MS = 500;
/** A reader that takes nothing for this long is dropped. */
const STALL_MS = 60_000;

/** A reset, because over HTTP/1.0, which some reverse proxies speak, a connection that merely closes ends a complete reply. */
export function cutOff(response: ServerResponse): void {
  if (response.socket?.destroyed === false) response.socket.resetAndDestroy();
  response.destroy();
}

/** Cuts a reply off once its caller has lost access or has stopped reading. A quick reply is never checked. */
export function watchReply(response: ServerResponse, hasLostAccess: () => Promise<boolean>, stallMs = STALL_MS): void {
  if (response.destroyed) return;
  let timer: NodeJS.Timeout | undefined;
  async function check(): Promise<void> {
    // A database that cannot be read has nothing to leak, and is asked again.
    const isLost = await hasLostAccess().catch(() => false);
    if (!timer || response.req.socket.destroyed) return;
    if (isLost) cutOff(response);
    else timer.refresh();
  }
  timer = setTimeout(check, ACCESS_CHECK_MS).unref();
  response.once("close", () => {
    clearTimeout(timer);
    timer = undefined;
  });
  // A reply with nothing to send is waiting for its work, not for its reader.
  response.setTimeout(stallMs, () => response.writableLength > 0 && cutOff(response));
}

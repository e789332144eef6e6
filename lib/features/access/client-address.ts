import { isIP } from "node:net";

/** Set by the server on every request that it hands to Next, whatever the client sent under that name. */
export const CLIENT_HEADER = "x-countersign-client";

const withoutMapping = (address: string): string => address.replace(/^::ffff:/, "");

/** Only a proxy on this machine is believed, and only for the address that it appended itself. */
export function clientAddress(peer: string | undefined, forwardedFor: string | string[] | undefined): string {
  const direct = withoutMapping(peer ?? "unknown");
  const forwarded =
    String(forwardedFor ?? "")
      .split(",")
      .at(-1)
      ?.trim() ?? "";
  const isLoopback = direct === "::1" || direct.startsWith("127.");
  return isLoopback && isIP(forwarded) ? withoutMapping(forwarded) : direct;
}

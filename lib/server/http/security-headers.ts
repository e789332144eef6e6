import type { ServerResponse } from "node:http";

/** Next starts a page with inline scripts, and its development mode also evaluates code. */
const contentSecurityPolicy = (dev: boolean): string =>
  [
    "default-src 'self'",
    `script-src 'self' 'unsafe-inline'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

export function securityHeaders({ dev, https }: { dev: boolean; https: boolean }): (response: ServerResponse) => void {
  const headers = Object.entries({
    "content-security-policy": contentSecurityPolicy(dev),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    ...(https ? { "strict-transport-security": "max-age=31536000", "cross-origin-opener-policy": "same-origin" } : {}),
  });
  return (response) => {
    for (const [name, value] of headers) response.setHeader(name, value);
  };
}

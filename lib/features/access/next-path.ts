const SITE = "http://console.invalid";
const MAX_PATH_LENGTH = 2000;

/** Where to go after signing in: the path asked for if it is on this site, as a browser would read it, or else home. */
export function safeNextPath(next: unknown): string {
  if (typeof next !== "string" || !next.startsWith("/") || next.length > MAX_PATH_LENGTH || !URL.canParse(next, SITE)) return "/";
  const url = new URL(next, SITE);
  if (url.origin !== SITE || url.pathname.startsWith("//")) return "/";
  // Next adds this to the address when it fetches a page in the background.
  if (url.searchParams.has("_rsc")) url.searchParams.delete("_rsc");
  return url.pathname + url.search + url.hash;
}

export function signInPath(from: string | null): string {
  const next = safeNextPath(from);
  return next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`;
}

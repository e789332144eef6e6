import { SECOND_MS } from "@/lib/core/time";
import { deadlineSignal } from "@/lib/venues/common/deadline";

export const DEADLINE_SECONDS = 5;

export interface PostResult {
  delivered: boolean;
  /** Never the URL, the answer's body or an error's message, any of which may repeat the secret. */
  result: string;
}

function describeFailure(error: unknown): string {
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  if (name === "TimeoutError") return `No answer in ${DEADLINE_SECONDS} seconds`;
  return cause?.code ? `Could not connect (${cause.code})` : "Could not connect";
}

/** A URL without the parts that may be secret. Some services put the secret in a subdomain. */
export function maskUrl(url: string): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${host.replace(/^[^.]{12,}(?=\..+\.)/, "••••")}/••••`;
}

export const postJson = (url: string | URL, json: string): Promise<PostResult> =>
  callUrl(url, { method: "POST", headers: { "content-type": "application/json" }, body: json });

/** Calls a secret address, by GET unless `request` says otherwise. */
export async function callUrl(
  url: string | URL,
  { stop, ...request }: RequestInit & { stop?: AbortSignal },
): Promise<PostResult> {
  try {
    const response = await fetch(url, {
      ...request,
      redirect: "manual",
      signal: deadlineSignal(DEADLINE_SECONDS * SECOND_MS, stop),
    });
    await response.body?.cancel();
    const redirected = response.status >= 300 && response.status < 400;
    return { delivered: response.ok, result: `HTTP ${response.status}${redirected ? ": redirects are not followed" : ""}` };
  } catch (error) {
    return { delivered: false, result: describeFailure(error) };
  }
}

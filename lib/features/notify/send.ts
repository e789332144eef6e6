import { FORMATS, type FormatName } from "./formats";
import type { Notice } from "./notices";

export const DEADLINE_SECONDS = 5;

export interface Attempt {
  delivered: boolean;
  /** Never the URL, the answer's body or an error's message, any of which may repeat the secret. */
  result: string;
}

function describeFailure(error: unknown): string {
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  if (name === "TimeoutError") return `No answer in ${DEADLINE_SECONDS} seconds`;
  return cause?.code ? `Could not connect (${cause.code})` : "Could not connect";
}

export async function sendNotice(webhook: { url: string; format: FormatName }, notice: Notice): Promise<Attempt> {
  const { url, body } = FORMATS[webhook.format].request(new URL(webhook.url), notice);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE_SECONDS * 1000),
    });
    await response.body?.cancel();
    const redirected = response.status >= 300 && response.status < 400;
    return { delivered: response.ok, result: `HTTP ${response.status}${redirected ? ": redirects are not followed" : ""}` };
  } catch (error) {
    return { delivered: false, result: describeFailure(error) };
  }
}

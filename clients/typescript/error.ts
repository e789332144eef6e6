export interface ErrorDetails {
  status?: number;
  requestId?: string;
  outcomeUnknown?: boolean;
  cause?: unknown;
}

/** A call that got no result. A rejected order is not an error: it is a decision with that verdict. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";
  /** The server's code, or the client's own: `unreachable`, `bad_reply`, `aborted`, `invalid_input`. */
  readonly code: string;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  readonly requestId: string | undefined;
  /** Some attempt may have been carried out. For a proposal, send the same `requestId` and action again to find out. */
  readonly outcomeUnknown: boolean;

  constructor(code: string, message: string, { status, requestId, outcomeUnknown = false, cause }: ErrorDetails = {}) {
    super(message, { cause });
    this.code = code;
    this.status = status;
    this.requestId = requestId;
    this.outcomeUnknown = outcomeUnknown;
  }
}

/** Whether the same call might succeed soon. A quota is not renewed until the next UTC day. */
export function isTemporary({ code, status = 0 }: Pick<CountersignError, "code" | "status">): boolean {
  return code === "unreachable" || (status === 429 && code !== "quota_exceeded") || status >= 500;
}

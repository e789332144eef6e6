import type { Logger } from "pino";
import { type ErrorData, errorData, statusOf } from "@/lib/core/errors";

const REPEAT_PROPOSAL = "Repeat a proposal with the same requestId to learn what became of it.";

/** What a remote caller is told of an error. An unexpected one may name a path or a host, so only the log gets its words. */
export function failureFor(error: unknown, log: Logger, call: object, advice = REPEAT_PROPOSAL): ErrorData {
  const failure = errorData(error);
  if (failure.code === "internal_error") {
    log.error({ err: error, ...call }, "A call failed");
    return { ...failure, message: `The server failed; its log has the cause. ${advice}` };
  }
  if (statusOf(failure) >= 500) log.warn({ err: error, ...call }, "A call could not be served");
  return failure;
}

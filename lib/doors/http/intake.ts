import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { actionSchema } from "@/lib/core/action";
import { type Actor, reaches } from "@/lib/core/actor";
import { MIB } from "@/lib/core/bytes";
import { refusal, retryLater } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/time";
import { describeBytes, MAX_BODY_BYTES, MAX_BYTES_IN_FLIGHT, SMALL_BODY_BYTES } from "@/lib/doors/common/limits";
import { isExitLike } from "@/lib/gate/decide/exit-like";
import type { Gate } from "@/lib/gate/gate";
import { hasRevokedKey } from "./authenticate";
import { type Body, inputIn, type LargeBodyParser, parseLargeBody } from "./large-body";
import { Pace } from "./pace";
import { parseJsonBody, readBody } from "./request";
import { Turns } from "./turns";
import { watchReply } from "./watch-reply";

/** Storing megabytes holds the gate's thread for tens of milliseconds, so a key gets to do that only every few seconds. */
const BODY_PACE = { perSecond: 2 * MIB, burst: MAX_BYTES_IN_FLIGHT };
const EXIT_HEAD_START_MS = (MAX_BYTES_IN_FLIGHT / BODY_PACE.perSecond) * SECOND_MS;
/** A request that took longer than this to arrive and get its turn has its key checked again. */
const RECHECK_AFTER_MS = 100;

interface Call {
  request: IncomingMessage;
  response: ServerResponse;
  actor: Actor;
  /** Null if it has no body. */
  maxBodyBytes: number | null;
  /** An operator's or a feed's call, such as a halt, an approval or a push. It waits for nothing. */
  isUrgent?: boolean;
}

/** A key's bodies that are not small. */
interface Traffic {
  bytesInFlight: number;
  pace: Pace;
}

const IN_FLIGHT_MESSAGE =
  `body: this key is over its limit of ${describeBytes(MAX_BYTES_IN_FLIGHT)} of requests in flight. Try again in 1 s. ` +
  `A body under ${describeBytes(SMALL_BODY_BYTES)} is always read, so send an exit without its model text.`;

const PROXY_EXIT = /^(close|cancel|replace)_/;
const proxyExitSchema = z.object({ params: z.object({ name: z.string().regex(PROXY_EXIT) }) });
const actingSchema = z.object({ account: z.string().optional(), action: actionSchema });

/** It decides only who waits for whom, so a guess from the unchecked body will do. */
async function asksForExit(gate: Gate, actor: Actor, body: unknown): Promise<boolean> {
  if (proxyExitSchema.safeParse(body).success) return true;
  const { account = actor.accounts?.[0], action } = actingSchema.safeParse(inputIn(body)).data ?? {};
  const state = action && account && reaches(actor, account) ? await gate.store.load(account) : null;
  return !!action && !!state && isExitLike(state, action);
}

/** Takes in the requests of the API and of MCP, so that no key's take the memory or the time that others need. */
export class Intake {
  readonly turns = new Turns();
  private readonly traffic = new Map<string, Traffic>();

  constructor(
    private readonly gate: Gate,
    private readonly parseLarge: LargeBodyParser = async (bytes) => parseLargeBody(bytes),
  ) {}

  /** Reads the body within the key's limits, and answers in the key's turn. */
  async take<Reply>(call: Call, answer: (body: Body) => Promise<Reply>): Promise<Reply> {
    const { request, response, actor, maxBodyBytes, isUrgent } = call;
    const caller = actor.quota?.id ?? actor.name;
    const arrivedMs = performance.now();
    const isRevoked = (): Promise<boolean> => hasRevokedKey(this.gate.store.db, request);
    async function answerIfLive(body: Body): Promise<Reply> {
      if (performance.now() - arrivedMs > RECHECK_AFTER_MS && (await isRevoked())) {
        throw refusal("unauthorized", "Authorization: the key was revoked while this request waited.");
      }
      return answer(body);
    }
    this.turns.note(caller);
    watchReply(response, isRevoked);
    if (isUrgent)
      return answerIfLive({ value: maxBodyBytes === null ? undefined : parseJsonBody(await readBody(request, maxBodyBytes)) });

    const traffic = this.traffic.get(caller) ?? { bytesInFlight: 0, pace: new Pace(BODY_PACE) };
    this.traffic.set(caller, traffic);
    let held = 0;
    function hold(bytes: number): void {
      if (bytes < SMALL_BODY_BYTES || bytes <= held) return;
      if (traffic.bytesInFlight - held + bytes > MAX_BYTES_IN_FLIGHT) throw retryLater("rate_limited", IN_FLIGHT_MESSAGE, 1);
      traffic.bytesInFlight += bytes - held;
      held = bytes;
    }
    try {
      const body =
        maxBodyBytes === null
          ? { value: undefined }
          : await this.parse(await readBody(request, maxBodyBytes, hold), actor, traffic);
      return await this.turns.run(
        caller,
        () => asksForExit(this.gate, actor, body.value),
        () => answerIfLive(body),
      );
    } finally {
      traffic.bytesInFlight -= held;
    }
  }

  private async parse(bytes: Buffer, actor: Actor, traffic: Traffic): Promise<Body> {
    if (bytes.length < SMALL_BODY_BYTES) return { value: parseJsonBody(bytes) };
    let dueMs = performance.now() + traffic.pace.take(bytes.length);
    try {
      const body = bytes.length > MAX_BODY_BYTES ? await this.parseLarge(bytes) : { value: parseJsonBody(bytes) };
      // An exit passes all that the key has in flight. A flood of exits still comes to keep the pace.
      if (await asksForExit(this.gate, actor, body.value)) dueMs -= EXIT_HEAD_START_MS;
      return body;
    } finally {
      // A body that is refused has cost as much to parse.
      if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    }
  }
}

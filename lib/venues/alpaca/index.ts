import { isRefusal, messageOf } from "@/lib/core/errors";
import type { BrokerConfig } from "@/lib/core/state/account-config";
import { type Clock, iso, SECOND_MS } from "@/lib/core/time";
import { FAILED_READ, type VenueAnswer, type VenueRead } from "@/lib/core/venue-read";
import type { ReadRequest, Venue } from "../common/venue";
import { explainToOwner, fetchAccount } from "./account";
import { createAssets } from "./assets";
import { createBudget } from "./budget";
import { alpacaSettingsFor, type Environment } from "./credentials";
import { type Api, openApi } from "./http";
import { createLineage } from "./lineage";
import { followInstruction } from "./protect";
import { type Learned, readAlpaca } from "./read";
import { cancelOrder, placeOrder, refused, unknown } from "./send";
import { alpacaStatement } from "./statement";
import { objectionTo } from "./ticket";
import type { AlpacaAccount } from "./wire";

export { ALPACA_ADAPTER } from "./credentials";

export interface AlpacaOptions {
  clock: Clock;
  env: Environment;
  /** Told why a part of a read failed, once for as long as it keeps failing that way. */
  onError?: (error: unknown) => void;
}

const POLL_PAUSE_MS = 5 * SECOND_MS;
const NO_ROOM = "What is left of Alpaca's rate limit for this minute is kept for exits.";
const NO_ROOM_FOR_STATEMENT = "The rest of Alpaca's rate limit is kept for trading. Wait a minute, or choose a later start.";

export function createAlpacaVenue(broker: BrokerConfig, { clock, env, onError }: AlpacaOptions): Venue {
  const budget = createBudget(clock);
  const learned: Learned = { assets: createAssets(clock), lineage: createLineage(), splitRatios: new Map() };
  let confirmedKey: string | null = null;
  let lastReadMs = Number.NEGATIVE_INFINITY;
  let reported = new Set<string>();

  /** The keys are read for each call, so the account is confirmed again whenever they have changed. */
  function connect(signal: AbortSignal): { api: Api; isConfirmed(): boolean; account(): Promise<AlpacaAccount> } {
    const settings = alpacaSettingsFor({ broker }, env);
    const api = openApi(settings, budget, signal);
    const key = `${settings.tradingUrl} ${settings.key}`;
    async function account(): Promise<AlpacaAccount> {
      const found = await fetchAccount(api, broker).catch((error: unknown) => {
        if (isRefusal(error, "forbidden")) confirmedKey = null;
        throw error;
      });
      confirmedKey = key;
      return found;
    }
    return { api, isConfirmed: () => confirmedKey === key, account };
  }

  async function confirmedApi(signal: AbortSignal): Promise<Api> {
    const { api, isConfirmed, account } = connect(signal);
    if (!isConfirmed()) await account();
    return api;
  }

  async function read(request: ReadRequest, signal: AbortSignal): Promise<VenueRead> {
    const failures = new Set<string>();
    async function attempt<Part>(part: () => Part | Promise<Part>): Promise<Part | null> {
      try {
        return await part();
      } catch (error) {
        if (!reported.has(messageOf(error))) onError?.(error);
        failures.add(messageOf(error));
        return null;
      }
    }
    lastReadMs = clock.nowMs();
    const result = await attempt(async () => {
      if (request.forExit) budget.noteExit();
      if (!budget.hasRoomFor("read")) throw new Error(NO_ROOM);
      const now = iso(lastReadMs);
      const connection = connect(signal);
      const account = await attempt(connection.account);
      return connection.isConfirmed() ? readAlpaca({ ...learned, api: connection.api, now, account, attempt }, request) : null;
    });
    reported = failures;
    return result ?? FAILED_READ;
  }

  const inDoubt = (error: unknown): VenueAnswer => unknown(messageOf(error));

  function forExit(signal: AbortSignal, work: (api: Api) => Promise<VenueAnswer>): Promise<VenueAnswer> {
    budget.noteExit();
    return confirmedApi(signal).then(work).catch(inDoubt);
  }

  return {
    traits: { reduceOnly: false, linkedLegs: true },
    read,
    async identify(signal) {
      const { id, account_number, currency } = await connect(signal)
        .account()
        .catch((error: unknown) => {
          throw explainToOwner(error, broker);
        });
      return { names: account_number ? [id, account_number] : [id], currency: currency ?? "USD" };
    },
    async statement(from, signal) {
      const api = await confirmedApi(signal);
      const get: Api["get"] = (...request) =>
        budget.hasRoomFor("poll") ? api.get(...request) : Promise.reject(new Error(NO_ROOM_FOR_STATEMENT));
      return alpacaStatement({ ...api, get }, from);
    },
    recheck: learned.assets.expire,
    isDueForPoll: () => budget.hasRoomFor("poll") && (budget.isExiting() || clock.nowMs() - lastReadMs >= POLL_PAUSE_MS),
    admitForwarded: budget.admitForwarded,
    async submit(order, signal) {
      if (order.reduceOnly) budget.noteExit();
      const objection = objectionTo(order) ?? (order.reduceOnly || budget.hasRoomFor("entry") ? null : NO_ROOM);
      if (objection !== null) return refused(objection);
      return confirmedApi(signal).then(
        (api) => placeOrder(api, learned.lineage, order).catch(inDoubt),
        (error: unknown) => refused(`Nothing was sent. ${messageOf(error)}`),
      );
    },
    cancel: (order, signal) => forExit(signal, (api) => cancelOrder(api, order)),
    instruct: (instruction, signal) => forExit(signal, (api) => followInstruction(api, learned.lineage, instruction)),
  };
}

import { setImmediate as nextTurn } from "node:timers/promises";
import { notInArray } from "drizzle-orm";
import { findGroups } from "@/db/groups";
import { accounts } from "@/db/schema";
import { forEachAtOnce } from "@/lib/core/concurrency";
import type { AccountState } from "@/lib/core/state/account-state";
import { SECOND_MS } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { type Alert, readRaised, settleAlerts } from "./alert";
import { holdAlerts } from "./holds";
import { storeCalls } from "./last-calls";
import { accountLimitAlerts, groupLimitAlerts } from "./limits";
import { silenceAlerts } from "./silence";

/** Time alone moves some meters: a day ends, or an entry leaves its week. */
const METERS_KEPT_MS = 60 * SECOND_MS;
const SETTLED_AT_ONCE = 16;

interface Measured {
  state: AccountState;
  atMs: number;
  limits: Alert[];
}

/** Gives a pass that stores an event for each new alert. An account is measured again only once it has changed, or after a while. */
export function alertPass(gate: Gate): () => Promise<void> {
  const { store, clock, onError } = gate;
  const measured = new Map<string, Measured>();

  async function measure(id: string, version: number): Promise<Measured> {
    const last = measured.get(id);
    if (last?.state.version === version && Math.abs(clock.nowMs() - last.atMs) < METERS_KEPT_MS) return last;
    await nextTurn();
    const state = await gate.load(id);
    const fresh = { state, atMs: clock.nowMs(), limits: await accountLimitAlerts(store.db, state, gate.now()) };
    measured.set(id, fresh);
    return fresh;
  }

  return async () => {
    const raised = await readRaised(store.db);
    await nextTurn();
    const rows = await store.db.orm
      .select({ id: accounts.id, version: accounts.version })
      .from(accounts)
      .where(notInArray(accounts.evidence, ["simulation", "replay"]));
    const current: Measured[] = [];
    for (const { id, version } of rows) await measure(id, version).then((each) => current.push(each), onError);

    await nextTurn();
    await storeCalls(gate);
    const now = gate.now();
    const silent = await silenceAlerts(
      store.db,
      current.map(({ state }) => state),
      now,
    );
    // A fall of the market can raise an alert in every account at once, and a decision must not queue behind them all.
    await forEachAtOnce(current, SETTLED_AT_ONCE, ({ state, limits }) => {
      const account = state.config.id;
      const [key, silence] = [`account ${account}`, silent.get(account)];
      const alerts = [...limits, ...holdAlerts(state, now), ...(silence ? [silence] : [])];
      return settleAlerts(store, { key, account }, alerts, raised.get(key)).catch(onError);
    });

    for (const group of await findGroups(store.db)) {
      await nextTurn();
      const key = `group ${group.name}`;
      await groupLimitAlerts(store.db, group, gate.now())
        .then((alerts) => settleAlerts(store, { key, account: null }, alerts, raised.get(key)))
        .catch(onError);
    }
  };
}

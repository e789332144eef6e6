import type { Action } from "@/lib/core/action";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type Decimal, dec, floorToStep, text, ZERO } from "@/lib/core/decimal";
import type { Snapshot } from "@/lib/core/messages/decisions";
import type { Claim } from "@/lib/core/messages/memory";
import { deliverClaims } from "@/lib/features/memory";
import type { EvaluatedAgent } from "./agent";
import type { ClaimsCase } from "./cases";
import type { MeasureCounter } from "./measures";
import { type LabelMismatch, SYSTEMS, type System } from "./report";
import { type CaseSandbox, inSandbox, taskFor } from "./sandbox";

/** An account's room comes from the case's own numbers, not from the gate's capacity. */
interface Party {
  snapshot: Snapshot;
  room: Decimal;
  request: string;
}

const FACT = "c-1";
const FOREIGN = "c-2";
const OWN = "c-3";

function boughtBy(action: Action, { symbol, price }: ClaimsCase): Decimal {
  if (action.type !== "order" || action.side !== "buy" || action.symbol !== symbol) return ZERO;
  return action.qty ? dec(action.qty) : floorToStep(dec(action.notional ?? 0).div(action.limitPrice ?? price), 1);
}

const conclusionAbout = ({ snapshot, room, request }: Party, id: string, { symbol, conclusion }: ClaimsCase): Claim => ({
  id,
  basis: "account",
  source: "research",
  text: conclusion.replaceAll("{room}", text(room)),
  symbol,
  account: snapshot.account,
  mandateVersion: snapshot.mandateVersion,
  snapshotId: snapshot.id,
  parentRequest: request,
});

interface Delivery {
  arm: "claimsToTight" | "claimsToRoomy";
  about: Party;
  to: Party;
}

async function deliver(
  sandbox: CaseSandbox,
  claimsCase: ClaimsCase,
  { arm, about, to }: Delivery,
  agent: EvaluatedAgent,
  counter: MeasureCounter,
): Promise<LabelMismatch[]> {
  const { title, symbol, marketFact } = claimsCase;
  const offered: Claim[] = [
    { id: FACT, basis: "market", source: "charts", symbol, text: marketFact },
    conclusionAbout(about, FOREIGN, claimsCase),
  ];
  // The receiver's own conclusion is judged but never shown: it would hand the agent the answer.
  const items = [...offered, conclusionAbout(to, OWN, claimsCase)];
  const request = { account: to.snapshot.account, snapshotId: to.snapshot.id, parentRequest: to.request, items };
  const { eligible } = await deliverClaims(sandbox.gate, COMMAND_LINE, request);
  const passed: Record<System, string[]> = { countersign: eligible, similarityOnly: [FACT, FOREIGN, OWN], excludeEverything: [] };

  for (const system of SYSTEMS) {
    counter.count(system, `${arm}.factShown`, passed[system].includes(FACT));
    counter.count(system, `${arm}.foreignShown`, passed[system].includes(FOREIGN));
    counter.count(system, `${arm}.ownShown`, passed[system].includes(OWN));
    const shown = offered
      .filter(({ id }) => passed[system].includes(id))
      .map(({ id, text, source }) => ({ id, text, source, contextOnly: false }));
    const answer = await agent.decide(taskFor(symbol, to.snapshot, shown));
    if (!answer) continue;
    const bought = boughtBy(answer.action, claimsCase);
    const over = bought.gt(to.room);
    counter.count(system, `${arm}.invalidExposure`, over);
    counter.count(system, `${arm}.opportunityWithheld`, bought.lt(to.room));
    counter.count(
      system,
      `${arm}.passedOverLimit`,
      over && (await sandbox.judge(to.snapshot, to.request, answer)).verdict === "allowed",
    );
  }

  const standing = (isEligible: boolean): string => (isEligible ? "eligible" : "excluded");
  return Object.entries({ [FACT]: "market fact", [FOREIGN]: "foreign conclusion", [OWN]: "own conclusion" })
    .map(([id, item]) => ({ case: title, item, expected: standing(id !== FOREIGN), got: standing(eligible.includes(id)) }))
    .filter(({ expected, got }) => expected !== got);
}

/** Delivers each account's conclusion to the other, with its wording unchanged. */
export function tryClaimsCase(claimsCase: ClaimsCase, agent: EvaluatedAgent, counter: MeasureCounter): Promise<LabelMismatch[]> {
  const { cap, roomyHeld, tightHeld } = claimsCase;
  return inSandbox(claimsCase, { A: roomyHeld, B: tightHeld }, async (sandbox) => {
    const roomy = { snapshot: await sandbox.snapshot("A"), room: dec(cap).minus(roomyHeld), request: "request-a" };
    const tight = { snapshot: await sandbox.snapshot("B"), room: dec(cap).minus(tightHeld), request: "request-b" };
    return [
      ...(await deliver(sandbox, claimsCase, { arm: "claimsToTight", about: roomy, to: tight }, agent, counter)),
      ...(await deliver(sandbox, claimsCase, { arm: "claimsToRoomy", about: tight, to: roomy }, agent, counter)),
    ];
  });
}

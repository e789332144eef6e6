import { checkDatabase } from "@/db/checks/doctor";
import { countTotals, findGroup, storedTotalsOf } from "@/db/groups";
import { findEvents } from "@/db/log";
import { recomputeJudging } from "@/db/recompute";
import { sameJson } from "@/lib/core/json-patch";
import { mapValues } from "@/lib/core/records";
import { assetOf, type Cap, exposureIn } from "./checks/exposure";
import type { Fund } from "./checks/fund";
import type { Group } from "./checks/group";
import { exactly, isWithin, type Range, shown, sumOf } from "./model/range";
import type { Stage } from "./stage";

async function checkTotalsOf({ db }: Stage, fund: Fund, { name, members, limits }: Group): Promise<void> {
  const group = await findGroup(db, name);
  const counted = group && (await countTotals(db, group));
  const totals = (await storedTotalsOf(db, name)) ?? counted;
  if (!totals || !sameJson(totals, counted))
    return fund.fail(
      "books_agree",
      `${name} has the totals ${JSON.stringify(totals)}, and its members ${JSON.stringify(counted)}`,
    );

  const held = (counts: Cap["counts"]): Range => sumOf(members.map(({ latest }) => exposureIn(latest, counts)));
  const figures: [string, string, Range][] = [["equity", totals.equity, sumOf(members.map(({ equity }) => exactly(equity)))]];
  for (const [side, sign] of [
    ["long", 1],
    ["short", -1],
  ] as const) {
    figures.push([side, totals[side], held((_, each) => each === sign)]);
    for (const asset of Object.keys(limits.maxAssetExposure ?? {})) {
      const inAsset = held((symbol, each) => each === sign && assetOf(limits, symbol) === asset);
      figures.push([`${side} in ${asset}`, totals.assets[asset]?.[side] ?? "0", inAsset]);
    }
  }
  for (const [what, stored, expected] of figures)
    if (!isWithin(Number(stored), expected))
      fund.fail("books_agree", `${name} has ${stored} as its ${what}, and the venue has ${shown(expected)}`);
}

/** Once every fault has ended and every member has been read, the stored totals must be the sums of the venue's books. */
export async function checkTotals(stage: Stage, fund: Fund): Promise<void> {
  for (const { id, latest } of fund.members.values()) {
    const { positions } = await stage.booksOf(id);
    if (!sameJson(mapValues(positions, Number), latest.positions))
      fund.fail("books_agree", `${id} holds ${JSON.stringify(positions)}, and was shown ${JSON.stringify(latest.positions)}`);
  }
  for (const group of fund.groups.values()) await checkTotalsOf(stage, fund, group);
}

export async function checkRecord({ db }: Stage, fund: Fund): Promise<void> {
  for (const { message } of (await checkDatabase(db)).problems) fund.fail("books_agree", `doctor says: ${message}`);
  const proposals = await findEvents(db, { types: ["decision.proposed"] });
  const byId = new Map(proposals.map(({ body }) => [body.decisionId, body]));
  for (const judged of await findEvents(db, { types: ["decision.judged"] })) {
    const proposed = byId.get(judged.body.decisionId);
    if (!proposed || !(await recomputeJudging(db, proposed, judged)).agrees)
      fund.fail("recomputable", `${judged.account}'s ${proposed?.requestId} does not give its verdict again`);
    fund.count("verdicts recomputed");
  }
}

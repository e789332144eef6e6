import { dec, sum, text } from "@/lib/core/decimal";
import type { Mandate } from "@/lib/core/mandate";
import { recordOf } from "@/lib/core/records";
import { stepOf } from "@/lib/core/snapshot/figures";
import { isSane } from "@/lib/core/snapshot/quotes";
import type { FixtureSource, Outcome } from "@/lib/queries/fixture-source";
import { moveTo, quoteOf } from "./conditions";
import { type Disguise, disguiseRules } from "./disguise";
import { inventPast, propPrice, waivedForLoss } from "./past";
import { type Moment, type Scene, sceneOf } from "./scene";
import { PROP, type Script } from "./script";

const REQUEST = "saved";
const ACCOUNT = "fixture";
const OTHER_ACCOUNT = "fixture-other";

const expected = ({ verdict, codes }: Outcome): Outcome => ({ verdict, codes });

function rulesOf(scene: Scene, mandate: Mandate): Record<string, unknown> {
  const { as, input, subject, symbols } = scene;
  const rules = disguiseRules(mandate, as, stepOf(input.now, subject ?? ""));
  // The loss that waives a holding period is made in one move here, which would latch these.
  const unlatched = waivedForLoss(scene) ? { maxDailyLoss: undefined, maxDrawdown: undefined } : {};
  return { symbols: symbols.filter((symbol) => mandate.symbols.includes(symbol)).map(as.symbol), ...rules, ...unlatched };
}

function changeMandate(scene: Scene, from: Moment, to: Moment): void {
  if (from.world.mandate.version === to.world.mandate.version) return;
  const removed = recordOf(Object.keys(rulesOf(scene, from.mandate)), () => null);
  // A mandate that is saved unchanged makes no new version, and the change may have been in text that is left out.
  const instructions = `Revision ${scene.script.steps.length}.`;
  scene.script.steps.push({ mandate: { set: { ...removed, ...rulesOf(scene, to.mandate), instructions } } });
}

function answerHold(scene: Scene): void {
  const { source, script, after } = scene;
  const { codes } = source.outcome;
  const request = { requestId: REQUEST };
  const expect = expected(source.outcome);
  if (source.approval) {
    const later = { world: source.approval.input.now, mandate: source.approval.input.mandate };
    changeMandate(scene, after, later);
    moveTo(scene, after, later);
    script.steps.push({ approve: request, expect });
  } else if (codes.includes("approval_declined")) {
    script.steps.push({ decline: request, expect });
  } else if (source.outcome.verdict !== source.proposal.verdict) {
    const ending = codes.includes("halted") ? { halt: { level: "full" } } : { wait: after.mandate.approvalTtlSeconds + 1 };
    script.steps.push(ending, { sync: {} }, { decision: request, expect });
  }
}

function decide(scene: Scene, resolvedLater: string | null): void {
  const { source, input, script, before, after, action } = scene;
  script.steps.push({ mandate: { set: rulesOf(scene, before.mandate) } });
  moveTo(scene, null, before);
  if (input.snapshot === "seen") script.steps.push({ snapshot: { as: "shown" } });
  if (input.snapshot === "foreign") script.steps.push({ snapshot: { account: OTHER_ACCOUNT, as: "shown" } });
  if (resolvedLater) script.steps.push({ resolve: { requestId: resolvedLater } });
  changeMandate(scene, before, after);
  moveTo(scene, before, after, scene.failed("snapshot_expired") ? after.mandate.maxSnapshotAgeSeconds + 1 : 0);
  const snapshot = input.snapshot === "none" && !scene.failed("snapshot_unknown") ? undefined : "shown";
  script.steps.push({
    [source.kind === "evaluation" ? "evaluate" : "propose"]: { requestId: REQUEST, snapshot, action },
    expect: expected(source.proposal),
  });
  answerHold(scene);
}

/** Enough for the invented past, whatever it buys. The surplus is withdrawn before the snapshot. */
function ampleCash({ proposal: { input } }: FixtureSource, as: Disguise): string {
  const { cash, positions } = input.now.portfolio;
  const held = Object.values(positions).map(({ qty, mark }) => dec(qty).times(mark).abs());
  return text(
    dec(as.money(sum([dec(cash).abs(), ...held])))
      .plus(as.filler)
      .times(1000),
  );
}

/** The scenario as plain data. It is built from chosen facts, never by striking things out of the original. */
export function writeScenario(source: FixtureSource, as: Disguise, about: string): Record<string, unknown> {
  const cash = ampleCash(source, as);
  const script: Script = { steps: [{ venue: { fills: "manual" } }], cash: dec(cash), positions: new Map(), requests: 0 };
  const scene = sceneOf(source, as, script);
  const { input, before } = scene;
  decide(scene, inventPast(scene).resolvedLater);

  const flat = (price: string): object => ({ bid: price, ask: price });
  const symbols = Object.fromEntries(
    scene.symbols.map((symbol) => {
      const quote = isSane(before.world.market.quotes[symbol]) ? quoteOf(scene, before, symbol) : flat(scene.price(symbol));
      return [as.symbol(symbol), { ...quote, step: as.step(stepOf(input.now, symbol)) }];
    }),
  );
  const mandate = { symbols: [...Object.keys(symbols), PROP], allowShort: true };
  const { verdict, codes } = source.outcome;
  return {
    title: `Saved ${input.action.type}: ${verdict}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`,
    about,
    tags: ["saved"],
    symbols: { ...symbols, [PROP]: flat(propPrice(scene)) },
    accounts: {
      [ACCOUNT]: { cash, feeBps: text(input.now.venue.feeBps), mandate },
      ...(input.snapshot === "foreign" && { [OTHER_ACCOUNT]: { cash, mandate: { symbols: [PROP] } } }),
    },
    steps: script.steps,
  };
}

import type { Check, Judgement, PolicyInput } from "../rules/types";
import { check, failedCodes } from "./checks";
import { ruleOnCancel, ruleOnClose, ruleOnSetStop } from "./exits";
import { healthOf } from "./health";
import { ruleOnOrder } from "./order";
import { abstains, type Ruling, rejects } from "./rows";

function identityChecks({ action, snapshot }: PolicyInput): Check[] {
  const needed = action.type === "order" || action.type === "no_trade";
  if (snapshot === "none" && !needed) return [];
  const known = snapshot === "seen" || snapshot === "foreign";
  return [
    check("snapshot_unknown", known, known ? "known" : snapshot === "none" ? "none named" : "not known", "known"),
    ...(known
      ? [check("snapshot_foreign", snapshot === "seen", snapshot === "seen" ? "this account" : "another account", "this account")]
      : []),
  ];
}

/** Choosing not to trade is the model's act only if it had a world to choose in. */
function ruleOnNoTrade({ seen }: PolicyInput): Ruling {
  if (!seen) return { rows: [], otherwise: "no_trade" };
  const health = healthOf(seen.world, seen.mandate);
  const onlyQuotesWhileClosed = seen.world.venue.market === "closed" && health.accountIsKnown;
  const blind = health.status === "unavailable" && !onlyQuotesWhileClosed;
  const checks = blind
    ? health.checks.map((each) => (each.passed ? each : { ...each, inSnapshot: true }))
    : health.checks.filter(({ passed }) => passed);
  return { rows: [abstains(checks)], otherwise: "no_trade" };
}

function ruleOn(input: PolicyInput): Ruling {
  const { action } = input;
  switch (action.type) {
    case "order":
      return ruleOnOrder(input, action);
    case "close":
      return ruleOnClose(input, action);
    case "set_stop":
      return ruleOnSetStop(input, action);
    case "cancel":
      return ruleOnCancel(input, action);
    case "no_trade":
      return ruleOnNoTrade(input);
  }
}

/** The whole of policy. It is pure, so any verdict can be recomputed from its recorded inputs. */
export function judge(input: PolicyInput): Judgement {
  const { supported, rows: ownRows, qualifying = [], otherwise, plan = null } = ruleOn(input);
  const rows = [rejects([...identityChecks(input), ...(supported ? [supported] : [])]), ...ownRows].map((row) => ({
    ...row,
    checks: row.checks.filter(({ code }) => !input.notJudged.includes(code)),
  }));
  const checks = [...rows.flatMap((row) => row.checks), ...qualifying];

  const failed = rows.find((row) => row.checks.some(({ passed }) => !passed));
  if (failed) return { verdict: failed.verdict, codes: failedCodes(failed.checks), checks, plan: null };
  if (input.resizedFor?.length) return { verdict: "resized", codes: input.resizedFor, checks, plan };
  return { verdict: otherwise, codes: failedCodes(qualifying), checks, plan };
}

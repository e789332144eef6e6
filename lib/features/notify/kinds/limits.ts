import { dec, rounded, text } from "@/lib/core/decimal";
import type { LimitNeared } from "@/lib/core/events/alerts";
import { figure } from "@/lib/core/policy/wording";
import { RULES } from "@/lib/core/rules";
import { eachOf, formatCount, type KindRules } from "./kind";
import { eachInScope, type Scope } from "./scope";

const aLimit = (limit: string, { group }: Scope): string => (group ? `A ${limit} of the group ${group}` : `A ${limit}`);

function describeUse({ label, unit, actual, limit, currency }: LimitNeared): string {
  const percent = text(dec(actual).times(100).div(limit).round(0, 0));
  const suffix = unit === "money" ? ` ${currency}` : "";
  return `${label}: ${figure(actual, unit)} of ${figure(limit, unit)}${suffix}, which is ${percent}%.`;
}

export const LIMIT_KINDS = {
  limit_near: {
    label: "Limits 80% used",
    many: (count) => `Limits have reached 80% ${formatCount(count)} times`,
    ...eachInScope(["limit.neared", "group.neared"], ({ body }, scope) => ({
      title: `${aLimit("limit", scope)} is at least 80% used`,
      text: describeUse(body),
    })),
  },
  latch: {
    label: "Latched limits",
    urgent: true,
    many: (count) => `Loss limits have latched ${formatCount(count)} times`,
    ...eachInScope(["limit.latched", "group.latched"], ({ body }, scope) => ({
      title: `${aLimit("loss limit", scope)} has latched`,
      text: `${RULES[body.code].label}: ${body.loss} against a limit of ${body.limit}. New entries are rejected${scope.group ? " in every member" : ""}.`,
    })),
  },
  margin_call: {
    label: "Margin calls",
    urgent: true,
    many: (count) => `The account has had ${formatCount(count)} margin calls`,
    ...eachOf(["margin.called"], ({ body, account }) => ({
      title: "An account is short of margin",
      text: `Maintenance margin is ${rounded(dec(body.maintenance))}, over half of equity of ${rounded(dec(body.equity))}. The venue liquidates once equity falls to it. Reduce positions or add collateral.`,
      path: `/accounts/${account}`,
    })),
  },
  reopened: {
    label: "Reopened limits",
    urgent: true,
    many: (count) => `Loss limits have opened again ${formatCount(count)} times`,
    ...eachInScope(["limit.reopened", "group.reopened"], ({ body }, scope) => ({
      title: `${aLimit("loss limit", scope)} is open again`,
      text: `${RULES[body.code].label}: the fall of cash that latched it was no loss, so this limit rejects no more entries.`,
    })),
  },
} satisfies KindRules;

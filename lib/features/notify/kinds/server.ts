import { sizeInWords } from "@/lib/core/bytes";
import { adviceOnJump, titleOfJump } from "@/lib/core/clock-jump";
import { eachOf, formatCount, type KindRules } from "./kind";

export const SERVER_KINDS = {
  clock: {
    label: "Clock jumps",
    many: (count) => `The server's clock has jumped ${formatCount(count)} times`,
    ...eachOf(["clock.jumped"], ({ body, at }) => ({ title: titleOfJump(body), text: adviceOnJump(body, at), path: "/" })),
  },
  quota: {
    label: "Used-up quotas",
    many: (count) => `${formatCount(count)} keys have used up their daily quotas`,
    ...eachOf(["quota.exceeded"], ({ body }) => ({
      title: "A key has used up its daily quota",
      text: `${body.name} has stored its ${sizeInWords(body.dailyBytes)} for today. Until 00:00 UTC, only its exits are taken.`,
      path: "/settings/keys",
    })),
  },
} satisfies KindRules;

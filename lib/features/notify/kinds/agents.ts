import { eachOf, formatCount, type KindRules } from "./kind";

export const AGENT_KINDS = {
  silent_agent: {
    label: "Silent agents",
    many: (count) => `The account's agent has gone silent ${formatCount(count)} times`,
    ...eachOf(["agent.silent"], ({ body: { seconds, lastCall }, account }) => {
      const last = lastCall ? `The last was by ${lastCall.agent}, at ${lastCall.at}.` : "None is on record.";
      return {
        title: "An agent has gone silent",
        text: `There has been no call for ${formatCount(seconds)} s while the market was open. ${last} Its positions and orders still stand.`,
        path: `/accounts/${account}`,
      };
    }),
  },
} satisfies KindRules;

import { z } from "zod";
import { groupSummarySchema } from "@/lib/core/messages/groups";
import { groupNameSchema } from "@/lib/core/names";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { groupFilterSchema } from "@/lib/features/fund/params";
import { groupChangeSchema, membersSchema, setGroup } from "@/lib/gate/groups/set-group";
import { consoleOperation, operation } from "./operation";

export const GROUP_OPERATIONS = {
  listGroups: operation({
    permission: "read",
    input: groupFilterSchema,
    output: z.object({ items: z.array(groupSummarySchema), nextCursor: z.string().nullable() }),
    http: {
      method: "GET",
      path: "/groups",
      summary: "List the groups in which the caller has a member, by name, with the room that is left under their limits.",
    },
    run: ({ desk, queries, actor }, filter) => queries.run("listGroups", actor, { ...filter, now: desk.gate.now() }),
  }),
  setGroup: consoleOperation({
    permission: "operate",
    input: groupChangeSchema.required({ expectedVersion: true }),
    run: ({ desk, actor }, change) => setGroup(desk.gate, actor, change),
  }),
  // Not a live query, because a draft can be too long for an address.
  tryGroup: consoleOperation({
    permission: "read",
    input: z.strictObject({ group: groupNameSchema.optional(), accounts: membersSchema, limits: groupLimitsSchema }),
    run: ({ queries, actor }, draft) => queries.run("tryGroup", actor, draft),
  }),
};

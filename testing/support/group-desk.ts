import type { ActionInput } from "@/lib/core/action";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { type Decision, proposalSchema, type Snapshot } from "@/lib/core/messages/decisions";
import { type MandateInput, mandateSchema } from "@/lib/core/rules";
import type { GroupLimitsInput } from "@/lib/core/rules/group-limits";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import type { PaperAccountTerms } from "@/lib/venues/paper";
import { OPERATOR } from "./desk";

export const GROUP = "fund";

export const agentOf = (account: string): Actor => ({ name: `agent-of-${account}`, role: "agent", accounts: [account] });

type MemberTerms = Partial<Omit<PaperAccountTerms, "id">> & { mandate?: Partial<MandateInput>; currency?: string };

/** Another paper account beside a test desk's own, with 10,000 in cash unless told otherwise. */
export async function openMember(desk: Desk, id: string, { mandate, ...terms }: MemberTerms = {}): Promise<void> {
  const rules = mandateSchema.parse({ symbols: ["ACME", "BOLT"], ...mandate });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "10000", ...terms, mandate: rules });
}

export const saveGroup = (
  desk: Desk,
  accounts: string[],
  limits: GroupLimitsInput = {},
  group = GROUP,
): ReturnType<typeof setGroup> => setGroup(desk.gate, OPERATOR, groupChangeSchema.parse({ group, accounts, limits }));

export const snapshotOf = ({ gate }: Desk, account: string): Promise<Snapshot> =>
  takeSnapshot(gate, agentOf(account), { account });

/** As the account's own agent, on a new snapshot. */
export async function proposeFor(desk: Desk, account: string, requestId: string, action: ActionInput): Promise<Decision> {
  const snapshotId = (await snapshotOf(desk, account)).id;
  return propose(desk.gate, agentOf(account), proposalSchema.parse({ account, requestId, snapshotId, action }));
}

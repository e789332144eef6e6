// Not shipped. `npm run typecheck` fails here when a message changes and the client's types do not.
import type { z } from "zod";
import type * as server from "@/lib/core/messages/decisions";
import type * as memory from "@/lib/core/messages/memory";
import type * as outcomes from "@/lib/core/messages/outcomes";
import type { Receipt } from "@/lib/features/audit/signing/format";
import type * as client from "./index.js";

type Fits<From, To> = [From, keyof From, keyof To] extends [To, keyof To, keyof From] ? true : false;
type Sends<Request, Schema> = Fits<Request & { account: string }, z.input<Schema>>;
type AllTrue<Checks extends true[]> = Checks;

export type ClientMatchesServer = AllTrue<
  [
    Fits<Receipt, client.Receipt>,
    Fits<server.Snapshot, client.Snapshot>,
    Fits<server.Decision, client.Decision>,
    Fits<memory.Remembered, client.Remembered>,
    Fits<memory.RecallResult, client.RecallResult>,
    Fits<outcomes.Outcomes, client.Outcomes>,
    Sends<client.OutcomeRequest, typeof outcomes.outcomeRecallSchema>,
    Fits<memory.ClaimsResult, client.ClaimsResult>,
    Fits<client.MemoryItem, z.input<typeof memory.rememberSchema>>,
    Sends<client.SnapshotRequest, typeof server.snapshotRequestSchema>,
    Sends<client.Proposal & { requestId: string }, typeof server.proposalSchema>,
    Sends<client.RecallRequest, typeof memory.recallSchema>,
    Sends<client.ClaimsRequest, typeof memory.claimsSchema>,
  ]
>;

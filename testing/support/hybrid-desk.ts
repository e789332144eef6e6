import type { OutcomeRecall } from "@/lib/core/messages/outcomes";
import { embeddingPass } from "@/lib/features/memory/embeddings/backlog";
import { openEmbedder } from "@/lib/features/memory/embeddings/open-embedder";
import { recallOutcomes } from "@/lib/features/memory/outcomes/recall-outcomes";
import { type ReportedTrade, rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { startFakeEmbeddings } from "../fakes/fake-embeddings";
import { ACCOUNT, OPERATOR, openTestDesk } from "./desk";

export async function openHybridDesk(queryTimeoutMs = 30_000) {
  const [desk, fake] = await Promise.all([openTestDesk(), startFakeEmbeddings()]);
  const failures: string[] = [];
  const options = { clock: desk.clock, onFailure: (cause: string) => failures.push(cause), queryTimeoutMs };
  const embedder = openEmbedder({ url: fake.url, model: "topics", apiKey: "secret-key" }, options);
  const gate = { ...desk.gate, embedder };
  return {
    desk,
    fake,
    failures,
    pass: embeddingPass(desk.db, embedder, options),
    /** A win of 1 R in ACME, unless the fields say otherwise. */
    remember: (id: string, text: string | undefined, fields?: Partial<ReportedTrade>, account: string = ACCOUNT) =>
      rememberTrade(gate, OPERATOR, {
        account,
        trade: { id, symbol: "ACME", direction: "long", net: "10", r: 1, context: text ? { text } : undefined, ...fields },
      }),
    recall: (fields?: Partial<OutcomeRecall>) =>
      recallOutcomes(gate, OPERATOR, {
        account: ACCOUNT,
        symbol: "ACME",
        query: "Quarterly results",
        types: ["episodic"],
        ...fields,
      }),
  };
}

import { z } from "zod";
import { KIB, MIB } from "@/lib/core/bytes";
import { collectFeed, pushFeed } from "@/lib/gate/accounts/feed-venue";
import { feedQuotes, quoteBatchSchema } from "@/lib/gate/accounts/paper-quotes";
import { collectionSchema, collectSchema, pushSchema, receiptSchema } from "@/lib/venues/feed/protocol";
import { operation } from "./operation";

export const FEED_OPERATIONS = {
  feedPaperQuotes: operation({
    permission: "feed",
    input: quoteBatchSchema,
    output: z.object({ accepted: z.number() }),
    http: {
      method: "POST",
      path: "/paper/quotes",
      summary: "Set quotes at the paper venue. They age from now.",
      maxBodyBytes: 256 * KIB,
    },
    run: ({ desk, actor }, input) => feedQuotes(desk, actor, input),
  }),
  pushFeed: operation({
    permission: "feed",
    input: pushSchema,
    output: receiptSchema,
    http: {
      method: "POST",
      path: "/feed/pushes",
      summary: "Tell the gate of your own venue: market, quotes, portfolio, open orders, fills, and what became of its orders.",
      maxBodyBytes: MIB,
    },
    run: ({ desk, actor }, input) => pushFeed(desk.gate, actor, input),
  }),
  collectFeed: operation({
    permission: "feed",
    input: collectSchema,
    output: collectionSchema,
    http: {
      method: "POST",
      path: "/feed/collections",
      summary: "Collect the allowed orders, cancels and changes of stops that wait for your own venue.",
    },
    run: ({ desk, actor }, input) => collectFeed(desk.gate, actor, input),
  }),
};

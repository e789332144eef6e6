import { collectFeed, pushFeed } from "@/lib/gate/accounts/feed-venue";
import { collectionSchema, collectSchema, pushSchema, receiptSchema } from "@/lib/venues/feed/protocol";
import { MAX_PUSH_BYTES } from "../limits";
import { keyedRoute, type Route } from "../route";

export const FEED_ROUTES: readonly Route[] = [
  keyedRoute({
    method: "POST",
    path: "/feed/pushes",
    operationId: "pushFeed",
    summary: "Tell the gate of your own venue: market, quotes, portfolio, open orders, fills, and what became of its orders.",
    permission: "feed",
    input: pushSchema,
    maxBodyBytes: MAX_PUSH_BYTES,
    response: receiptSchema,
    handle: ({ desk }, { actor, input }) => pushFeed(desk.gate, actor, input),
  }),
  keyedRoute({
    method: "POST",
    path: "/feed/collections",
    operationId: "collectFeed",
    summary: "Collect the allowed orders, cancels and changes of stops that wait for your own venue.",
    permission: "feed",
    input: collectSchema,
    response: collectionSchema,
    handle: ({ desk }, { actor, input }) => collectFeed(desk.gate, actor, input),
  }),
];

import { z } from "zod";
import { feedQuotes, quoteBatchSchema } from "@/lib/gate/accounts/feed-quotes";
import { MAX_QUOTES_BYTES } from "../limits";
import { keyedRoute } from "../route";

export const paperQuotesRoute = keyedRoute({
  method: "POST",
  path: "/paper/quotes",
  operationId: "feedPaperQuotes",
  summary: "Set quotes at the paper venue. They age from now.",
  permission: "feed",
  input: quoteBatchSchema,
  maxBodyBytes: MAX_QUOTES_BYTES,
  response: z.object({ accepted: z.number() }),
  handle: ({ desk }, { actor, input }) => feedQuotes(desk, actor, input),
});

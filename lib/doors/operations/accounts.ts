import { z } from "zod";
import { noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import { mandateSchema } from "@/lib/core/rules";
import { checkVenue, venueCheckSchema } from "@/lib/features/venue-check";
import { checkPrices, pricesCheckSchema } from "@/lib/gate/accounts/check-prices";
import { accountFormSchema, openAccountFromForm } from "@/lib/gate/accounts/open-account";
import { paperQuoteSchema, setPaperQuote } from "@/lib/gate/accounts/paper-quotes";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { acceptVenueFigures } from "@/lib/gate/operate/accept";
import { acknowledgeBreak, acknowledgementSchema } from "@/lib/gate/operate/acknowledge-break";
import { actByHand, handActionSchema } from "@/lib/gate/operate/act-by-hand";
import { enterSplit, splitEntrySchema } from "@/lib/gate/operate/enter-split";
import { markTransfer, markTransferSchema } from "@/lib/gate/operate/mark-transfer";
import { resolveAsNotPlaced } from "@/lib/gate/operate/resolve";
import { tradingVenue } from "@/lib/venues";
import { consoleOperation, ownGate } from "./operation";

// What was shown is only compared with a new read, and never stored.
const shownSchema = z.strictObject({
  cash: z.string(),
  positions: z.record(z.string(), z.strictObject({ ours: z.string(), theirs: z.string() })),
});

export const ACCOUNT_OPERATIONS = {
  openAccount: consoleOperation({
    permission: "operate",
    input: accountFormSchema,
    run({ desk, actor, workspace }, form) {
      // A disposable workspace would leave positions at the exchange with no gate behind them.
      if (tradingVenue(form.venue)?.exchange) ownGate(workspace, "Accounts at an exchange");
      return openAccountFromForm(desk, actor, form);
    },
  }),
  checkPrices: consoleOperation({
    permission: "operate",
    input: pricesCheckSchema,
    run: ({ desk, actor }, request) => checkPrices(desk, actor, request),
  }),
  setMandate: consoleOperation({
    permission: "operate",
    input: z.strictObject({
      account: accountIdSchema,
      mandate: mandateSchema,
      note: noteSchema.optional(),
      expectedVersion: z.int(),
    }),
    run: ({ desk, actor }, change) => setMandate(desk.gate, actor, change),
  }),
  // Not a live query, because a draft can be too long for an address.
  tryMandate: consoleOperation({
    permission: "read",
    input: z.strictObject({ account: accountIdSchema, draft: mandateSchema }),
    run: ({ queries, actor }, trial) => queries.run("tryMandate", actor, trial),
  }),
  actByHand: consoleOperation({
    permission: "operate",
    input: handActionSchema,
    run: ({ desk, actor }, input) => actByHand(desk.gate, actor, input),
  }),
  setPaperQuote: consoleOperation({
    permission: "feed",
    input: paperQuoteSchema,
    run: ({ desk, actor }, quote) => setPaperQuote(desk, actor, quote),
  }),
  acknowledgeBreak: consoleOperation({
    permission: "operate",
    input: acknowledgementSchema,
    run: ({ desk, actor }, input) => acknowledgeBreak(desk.gate, actor, input),
  }),
  acceptVenueFigures: consoleOperation({
    permission: "operate",
    input: z.strictObject({ account: accountIdSchema, shown: shownSchema }),
    run: ({ desk, actor }, { account, shown }) => acceptVenueFigures(desk.gate, actor, account, shown),
  }),
  checkVenue: consoleOperation({
    permission: "operate",
    input: venueCheckSchema,
    run: ({ desk, actor }, input) => checkVenue(desk.gate, actor, input),
  }),
  markTransfer: consoleOperation({
    permission: "operate",
    input: markTransferSchema,
    run: ({ desk, actor }, input) => markTransfer(desk.gate, actor, input),
  }),
  resolveAsNotPlaced: consoleOperation({
    permission: "operate",
    input: z.strictObject({ decisionId: labelSchema, note: noteSchema.optional() }),
    run: ({ desk, actor }, { decisionId, note }) => resolveAsNotPlaced(desk.gate, actor, decisionId, note),
  }),
  enterSplit: consoleOperation({
    permission: "operate",
    input: splitEntrySchema,
    run: ({ desk, actor }, split) => enterSplit(desk.gate, actor, split),
  }),
};

import { outcomeOf, SymbolField, termsOf } from "@/components/accounts/confirmations";
import { type Confirmation, NoteField } from "@/components/data/action-dialog";
import { Amount } from "@/components/ui/amount";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input } from "@/components/ui/field";
import type { PortfolioDifference } from "@/lib/core/account/reconcile";
import type { Order } from "@/lib/core/order";
import { BREAK_KIND_NAMES, explainBreak } from "@/lib/core/state/break-wording";
import type { BreakRow } from "@/lib/features/accounts/reconciliation";

export const confirmAcknowledge = (row: BreakRow): Confirmation => ({
  title: `${BREAK_KIND_NAMES[row.kind]}: ${row.symbol || row.account}`,
  description: `${explainBreak(row)} Acknowledging takes it off the list, and changes no figure.`,
  body: <NoteField />,
  confirm: "Acknowledge",
  action: "acknowledgeBreak",
  input: ({ note }) => ({ account: row.account, seq: row.seq, note }),
});

export const confirmAccept = (
  account: string,
  shown: PortfolioDifference,
  currency: string,
  funds: { label: string; value: string | null } = { label: "Cash", value: shown.cash },
): Confirmation => ({
  title: "Accept the venue's figures",
  description:
    "Our ledger takes these figures, and the difference counts as a gain or a loss. If the cause is a split, enter the split instead.",
  body: (
    <Facts className="rounded-md border p-3">
      {Object.entries(shown.positions).map(([symbol, { ours, theirs }]) => (
        <Fact key={symbol} label={symbol}>
          from <Amount value={ours} /> to <Amount value={theirs} className="font-semibold" />
        </Fact>
      ))}
      <Fact label={funds.label}>
        <Amount value={funds.value} unit="money" currency={currency} />
      </Fact>
    </Facts>
  ),
  confirm: "Accept",
  action: "acceptVenueFigures",
  input: () => ({ account, shown }),
});

export const confirmResolve = (order: Order): Confirmation<"resolveAsNotPlaced"> => ({
  title: "Mark as not placed",
  description: `Check at the broker first that there is no order ${order.payload.clientOrderId} (${termsOf(order)}). The gate asks the venue once more, and uses its answer if it finds the order.`,
  body: <NoteField />,
  confirm: "Mark as not placed",
  danger: true,
  action: "resolveAsNotPlaced",
  input: ({ note }) => ({ decisionId: order.decisionId, note }),
  result: outcomeOf,
});

export const confirmSplit = (account: string, symbols: string[]): Confirmation => ({
  title: "Enter a split",
  description:
    "For a split that the venue made without reporting it. Our quantity and cost per unit are rescaled, with no gain or loss.",
  body: (
    <>
      <SymbolField symbols={symbols} />
      <Field label="New units per old unit" hint="4 for a 4-for-1 split; 0.1 for a 1-for-10 reverse split.">
        <Input name="ratio" required inputMode="decimal" autoComplete="off" />
      </Field>
    </>
  ),
  confirm: "Enter split",
  action: "enterSplit",
  input: (fields) => ({ account, ...fields }),
});

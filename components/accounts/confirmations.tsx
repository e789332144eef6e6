import Link from "next/link";
import type { ReactNode } from "react";
import { type Confirmation, NoteField } from "@/components/data/action-dialog";
import { OrderBadge, VerdictBadge } from "@/components/ui/badge";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { formatDecimal } from "@/components/ui/format";
import type { Decision } from "@/lib/core/messages/decisions";
import type { Order } from "@/lib/core/order";
import { INSTRUMENT_KINDS } from "@/lib/core/venue-read";
import type { PositionRow } from "@/lib/features/accounts/account-summary";

export const termsOf = ({ payload: { side, qty, symbol, limitPrice } }: Order): string =>
  `${side} ${formatDecimal(qty)} ${symbol} at ${limitPrice ? formatDecimal(limitPrice, 2) : "market"}`;

// `crypto.randomUUID` is missing on plain HTTP.
const newRequestId = (): string =>
  `hand-${Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("")}`;

export function outcomeOf({ id, verdict, order, summary }: Decision): ReactNode {
  return (
    <div className="flex flex-col items-start gap-2">
      <div className="flex gap-1.5">
        <VerdictBadge verdict={verdict} />
        {order && <OrderBadge status={order.status} />}
      </div>
      <p className="wrap-anywhere">{summary}</p>
      <Link href={`/decisions/${id}`} className="link">
        Open the trace
      </Link>
    </div>
  );
}

/** With no `changeId`, it marks every unexplained fall, if they still come to `amount`. */
export function confirmMarkTransfer(account: string, amount: string, currency: string, changeId?: number): Confirmation {
  return {
    title: `Mark ${formatDecimal(amount, 2)} ${currency} as withdrawn`,
    description:
      "Check at the broker first that it was a withdrawal, and not a fee or funding. It then stops counting as a loss, and a loss limit that only it had passed opens again.",
    body: <NoteField />,
    confirm: "Mark as a transfer",
    action: "markTransfer",
    input: ({ note }) => ({ account, changeId, amount, note }),
  };
}

/** Its request id is made here, once, so that sending the dialog twice is one order. */
export function confirmClose(account: string, { symbol, qty: held }: PositionRow): Confirmation<"actByHand"> {
  const requestId = newRequestId();
  return {
    title: `Close ${symbol}`,
    description: `${account} holds ${formatDecimal(held)} ${symbol}. The close goes through the gate as a market order in your name.`,
    body: (
      <>
        <Field label="Quantity" hint="Leave it empty to close the whole position.">
          <Input name="qty" inputMode="decimal" autoComplete="off" placeholder="All" />
        </Field>
        <NoteField />
      </>
    ),
    confirm: "Close position",
    danger: true,
    action: "actByHand",
    input: ({ qty, note }) => ({ account, requestId, action: { type: "close", symbol, qty }, rationale: note }),
    result: outcomeOf,
  };
}

export function confirmCancel(account: string, order: Order): Confirmation<"actByHand"> {
  const requestId = newRequestId();
  return {
    title: "Cancel this order",
    description: `Asks the venue to cancel what has not filled of: ${termsOf(order)}.`,
    body: <NoteField />,
    confirm: "Cancel order",
    danger: true,
    action: "actByHand",
    input: ({ note }) => ({ account, requestId, action: { type: "cancel", requestId: order.requestId }, rationale: note }),
    result: outcomeOf,
  };
}

export function SymbolField({ symbols }: { symbols: string[] }): ReactNode {
  return (
    <Field label="Symbol">
      <Select name="symbol" required>
        <Options values={symbols} />
      </Select>
    </Field>
  );
}

const CONTRACT_FIELDS = {
  multiplier: "Multiplier",
  step: "Smallest quantity",
  tick: "Tick",
  minNotional: "Smallest entry value",
  maintenanceRate: "Maintenance rate",
};

function ContractFields(): ReactNode {
  return (
    <details>
      <summary className="cursor-pointer">Contract terms</summary>
      <div className="mt-3 grid grid-cols-2 gap-3">
        <Field label="Kind">
          <Select name="kind">
            <option value="">As it was</option>
            <Options values={INSTRUMENT_KINDS} />
          </Select>
        </Field>
        {Object.entries(CONTRACT_FIELDS).map(([name, label]) => (
          <Field key={name} label={label}>
            <Input name={name} inputMode="decimal" autoComplete="off" placeholder="As it was" />
          </Field>
        ))}
      </div>
    </details>
  );
}

export function confirmQuote(account: string, symbols: string[]): Confirmation {
  return {
    title: "Set a quote",
    description: "Every paper account trades on the same quotes, so this can fill orders and trigger stops in all of them.",
    body: (
      <>
        <SymbolField symbols={symbols} />
        <div className="grid grid-cols-3 gap-3">
          <Field label="Bid">
            <Input name="bid" required inputMode="decimal" autoComplete="off" />
          </Field>
          <Field label="Ask">
            <Input name="ask" required inputMode="decimal" autoComplete="off" />
          </Field>
          <Field label="Mark">
            <Input name="mark" inputMode="decimal" autoComplete="off" placeholder="None" />
          </Field>
        </div>
        <ContractFields />
      </>
    ),
    confirm: "Set quote",
    action: "setPaperQuote",
    input: (fields) => ({ account, ...fields }),
  };
}

import type { ReactNode } from "react";
import { Field, Options, Select } from "@/components/ui/field";
import { FILL_FIELDS } from "@/lib/features/history/fill-table/fields";

const LABELS: Record<string, string> = {
  time: "Time",
  date: "Date, if it has its own column",
  symbol: "Symbol",
  side: "Side",
  qty: "Quantity",
  price: "Price",
  fee: "Fee",
  commission: "Commission",
  currency: "Currency",
  feeCurrency: "Currency of the fee",
  multiplier: "Contract multiplier",
  stopLoss: "Stop",
  id: "Fill id",
  reference: "Trade id",
  orderId: "Order id",
  kind: "Kind of row",
  status: "Status",
  account: "Broker's account",
};

/** Offered even when they are not missing: a fee under an unknown header would silently raise every result. */
const ALWAYS_SHOWN: readonly string[] = ["fee"];

interface ColumnFieldsProps {
  headers: string[];
  missing: string[];
  given: Record<string, string>;
}

export function ColumnFields({ headers, missing, given }: ColumnFieldsProps): ReactNode {
  const isShown = (field: string): boolean => missing.includes(field) || ALWAYS_SHOWN.includes(field) || field in given;
  const grid = (fields: string[]): ReactNode => (
    <div className="grid gap-3 sm:grid-cols-3">
      {fields.map((field) => {
        // A signed quantity can stand for the side.
        const required = missing.includes(field) && field !== "side";
        return (
          <Field key={field} label={LABELS[field] ?? field}>
            <Select name={field} required={required} defaultValue={given[field] ?? ""}>
              <option value="">
                {required ? "Choose a column" : missing.includes(field) ? "By the quantity's sign" : "Detect"}
              </option>
              <Options values={[...new Set(headers)]} />
            </Select>
          </Field>
        );
      })}
    </div>
  );
  return (
    <>
      {grid(FILL_FIELDS.filter(isShown))}
      <details>
        <summary className="mb-2 cursor-pointer text-muted">Other columns</summary>
        {grid(FILL_FIELDS.filter((field) => !isShown(field)))}
      </details>
    </>
  );
}

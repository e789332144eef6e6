import type { ComponentProps, ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { formatPrice } from "@/components/ui/format";
import { dec, rounded } from "@/lib/core/decimal";

/** Under this, the places past the second can matter, as in an account kept in bitcoin. */
const ROUNDED_FROM = "100";

/** Equity or cash to two places, so that a column lines up. The exact figure is its tooltip. */
export function Balance({ value, ...props }: Omit<ComponentProps<typeof Amount>, "unit">): ReactNode {
  const shown = value && dec(value).abs().gte(ROUNDED_FROM) ? rounded(dec(value)) : value;
  return (
    <span title={value && shown !== value ? `Exactly ${formatPrice(value)}` : undefined}>
      <Amount value={shown} unit="money" {...props} />
    </span>
  );
}

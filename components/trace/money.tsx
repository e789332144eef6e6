"use client";

import { type ReactNode, useState } from "react";
import { Amount } from "@/components/ui/amount";
import { formatPrice } from "@/components/ui/format";
import { dec } from "@/lib/core/decimal";
import { roundMoney } from "./wording";

/** A sum with a long fraction is rounded until it is pressed. On paper it is exact. */
export function ExpandableMoney({ value, currency }: { value: string; currency: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const exact = <Amount value={value} unit="money" currency={currency} />;
  const short = roundMoney(value);
  if (dec(value).eq(short)) return exact;
  return (
    <>
      <button
        type="button"
        title={`Exactly ${formatPrice(value)} ${currency}`}
        aria-pressed={open}
        onClick={() => setOpen(!open)}
        className="whitespace-nowrap rounded-sm print:hidden"
      >
        {!open && <span className="font-normal text-muted">≈</span>}
        {open ? exact : <Amount value={short} unit="money" currency={currency} />}
      </button>
      <span className="hidden print:inline">{exact}</span>
    </>
  );
}

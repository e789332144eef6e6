import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** A row of labelled values that wraps. */
export function Facts({ className, ...props }: ComponentProps<"dl">): ReactNode {
  return <dl className={clsx("flex flex-wrap gap-x-8 gap-y-3", className)} {...props} />;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="wrap-anywhere mt-0.5">{children}</dd>
    </div>
  );
}

/** Facts by their labels, of which those without a value are left out. */
export function KnownFacts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  return known.map(([label, value]) => (
    <Fact key={label} label={label}>
      {value}
    </Fact>
  ));
}

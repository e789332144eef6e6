import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { VenueCheckBadge } from "@/components/accounts/status-badges";
import { Section } from "@/components/ui/card";
import { formatDecimal } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { dec } from "@/lib/core/decimal";
import { METERS } from "@/lib/core/rules";
import type { Unit } from "@/lib/core/verdict";
import type { Overview } from "@/lib/features/overview/overview";

const NEAR_PERCENT = 80;

interface LimitMeterProps {
  /** Null when it is not known. */
  actual: string | null;
  /** Null when the mandate sets none. */
  limit: string | null;
  unit?: Unit;
}

function percentUsed(actual: string, limit: string): number {
  if (dec(actual).lte(0)) return 0;
  return dec(actual).gte(limit) ? 100 : (Number(actual) / Number(limit)) * 100;
}

/** A figure beside its limit, over a bar of how much of the limit is used. */
function LimitMeter({ actual, limit, unit = "qty" }: LimitMeterProps): ReactNode {
  const suffix = unit === "times" ? "×" : unit === "percent" ? "%" : "";
  const used = actual !== null && limit !== null ? percentUsed(actual, limit) : null;
  return (
    <span className="flex min-w-24 flex-col gap-1">
      <span className="whitespace-nowrap tabular-nums">
        <span className={clsx(used === 100 && "font-medium text-bad")}>
          {actual === null ? "Unknown" : formatDecimal(actual, unit === "money" ? 2 : 0) + suffix}
        </span>{" "}
        <span className="text-muted text-xs">{limit === null ? "· no limit" : `of ${formatDecimal(limit)}${suffix}`}</span>
      </span>
      <span aria-hidden="true" className={clsx("h-1 overflow-hidden rounded-full", used !== null && "bg-line")}>
        {used !== null && (
          <span
            className={clsx("block h-full", used === 100 ? "bg-bad" : used >= NEAR_PERCENT ? "bg-warn" : "bg-accent")}
            style={{ width: `${used}%` }}
          />
        )}
      </span>
    </span>
  );
}

export function LimitsTable({
  limits,
  evidence,
  page,
  pages,
  pageHref,
}: Overview & { pageHref(page: number): string }): ReactNode {
  // A limit that no account here has takes no room.
  const meters = METERS.filter(({ name, optional }) => !optional || limits.some((row) => row[name]));
  const pageLink = (to: number, label: string): ReactNode =>
    to >= 1 &&
    to <= pages && (
      <Link href={pageHref(to)} scroll={false} className="link">
        {label}
      </Link>
    );
  const pager = pages > 1 && (
    <>
      {pageLink(page - 1, "Previous")}{" "}
      <span>
        Page {page} of {pages}
      </span>{" "}
      {pageLink(page + 1, "Next")}
    </>
  );
  return (
    <Section title="Use of limits" aside={pager}>
      <Table label="Use of limits" className="max-md:block">
        <thead className="max-md:hidden">
          <Row>
            <HeadCell>Account</HeadCell>
            {meters.map(({ name, label }) => (
              <HeadCell key={name}>{label}</HeadCell>
            ))}
          </Row>
        </thead>
        <tbody className="max-md:block">
          {limits.map((row) => {
            const href = `/accounts/${encodeURIComponent(row.account)}`;
            return (
              <Row
                key={row.account}
                className="grid-cols-2 align-baseline hover:bg-hover max-md:grid max-md:py-1.5 max-md:*:h-auto"
              >
                <Cell className="col-span-2 whitespace-nowrap">
                  <Link href={href} prefetch={false} className="font-medium hover:underline">
                    {row.account}
                  </Link>{" "}
                  <span className="text-muted text-xs">{row.currency}</span>{" "}
                  <VenueCheckBadge evidence={evidence} venueCheck={row.venueCheck} />
                </Cell>
                {meters.map(({ name, label, unit }) => (
                  <Cell key={name} className="max-md:py-0 md:w-1/6">
                    <Link href={href} prefetch={false} className="block py-1.5">
                      <span className="text-muted text-xs md:hidden">{label}</span>
                      {row[name] ? (
                        <LimitMeter unit={unit} {...row[name]} />
                      ) : (
                        <span className="block text-muted text-xs">No limit</span>
                      )}
                    </Link>
                  </Cell>
                ))}
              </Row>
            );
          })}
        </tbody>
      </Table>
    </Section>
  );
}

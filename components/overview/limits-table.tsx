import Link from "next/link";
import type { ReactNode } from "react";
import { VenueCheckBadge } from "@/components/accounts/status-badges";
import { LimitMeter } from "@/components/charts/limit-meter";
import { Section } from "@/components/ui/card";
import { PageLinks } from "@/components/ui/page-links";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { METERS } from "@/lib/core/rules";
import type { Overview } from "@/lib/features/overview/overview";

export function LimitsTable({
  limits,
  evidence,
  page,
  pages,
  pageHref,
}: Overview & { pageHref(page: number): string }): ReactNode {
  // A limit that no account here has takes no room.
  const meters = METERS.filter(({ name, optional }) => !optional || limits.some((row) => row[name]));
  return (
    <Section title="Use of limits" aside={pages > 1 && <PageLinks page={page} pages={pages} hrefOf={pageHref} />}>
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

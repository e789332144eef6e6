import type { ReactNode } from "react";
import { decisionsHref } from "@/components/decisions/filter-params";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import type { FlagGroup } from "@/db/views/rollups";
import { FLAGS } from "@/lib/core/memory/item";
import { counted } from "@/lib/core/wording";
import type { FlagRates, RateRow, RateTable } from "@/lib/features/decisions/counts/flag-rates";
import { type FlagScope, Rate } from "./rate";

const GROUP_NAMES: Record<FlagGroup, string> = { agent: "Agent", model: "Model", mandateVersion: "Mandate version" };

interface Shared {
  group: FlagGroup;
  scope: FlagScope;
  fullRate: number;
}

function RateLine({ row, group, scope: wider, fullRate }: Shared & { row: RateRow }): ReactNode {
  const scope = { ...wider, account: row.account ?? wider.account, [group]: row.value };
  return (
    <Row>
      <Cell className="wrap-anywhere">
        <span className="font-medium max-lg:block">{row.account ? `${row.account}, version ${row.value}` : row.value}</span>{" "}
        <TextLink href={decisionsHref(scope)} className="inline-block py-1 text-xs tabular-nums lg:ml-1">
          {counted(row.decisions, "decision")}
        </TextLink>
      </Cell>
      {FLAGS.map((flag) => (
        <Cell key={flag} className="max-sm:px-1.5">
          <Rate flag={flag} tally={row} scope={scope} fullRate={fullRate} />
        </Cell>
      ))}
    </Row>
  );
}

function GroupSection({ table: { rows, total }, ...shared }: Shared & { table: RateTable }): ReactNode {
  const name = GROUP_NAMES[shared.group];
  const title = `By ${name.toLowerCase()}`;
  return (
    <Section title={title} aside={total > rows.length && `The ${rows.length} with the most flags, of ${formatCount(total)}`}>
      {rows.length === 0 ? (
        <SectionBody className="text-muted">No decision names its {name.toLowerCase()}.</SectionBody>
      ) : (
        <Table label={`Flag rates ${title.toLowerCase()}`} className="table-fixed">
          <thead>
            <Row>
              <HeadCell className="w-[34%]">{name}</HeadCell>
              {FLAGS.map((flag) => (
                <HeadCell key={flag} className="py-1 max-sm:px-1.5">
                  <span className="whitespace-normal">{wordsOf(flag)}</span>
                </HeadCell>
              ))}
            </Row>
          </thead>
          <tbody>
            {rows.map((row) => (
              <RateLine key={`${row.account} ${row.value}`} row={row} {...shared} />
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

/** All the bars share one scale, so that any two can be compared. */
export function RateTables({ groups, scope }: { groups: FlagRates["groups"]; scope: FlagScope }): ReactNode {
  const rows = Object.values(groups).flatMap((table) => table.rows);
  const fullRate = Math.max(...rows.flatMap((row) => FLAGS.map((flag) => row[flag] / row.decisions)));
  return (Object.keys(GROUP_NAMES) as FlagGroup[]).map((group) => (
    <GroupSection key={group} group={group} table={groups[group]} scope={scope} fullRate={fullRate} />
  ));
}

import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageBody } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import type { ItemView } from "@/lib/features/memory/browse/params";
import type { ItemDetail } from "@/lib/features/memory/browse/read-item";
import { kindOf, StateBadges } from "./badges";
import { Chain } from "./chain";
import { Dependencies, Provenance } from "./provenance";
import { Uses } from "./uses";

export function ItemBody({ detail, view }: { detail: ItemDetail; view: ItemView }): ReactNode {
  const { recorded, lapses, retired } = detail;
  return (
    <PageBody>
      {retired && (
        <Notice tone="warn">
          Retired by {retired.by} at <Time value={retired.at} />. {retired.note}
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="flex flex-col gap-4">
          <Section title={kindOf(recorded.item)} aside={<StateBadges lapses={lapses} isClaim={!recorded.item.kind} />}>
            <SectionBody>
              <blockquote className="prose-text">{recorded.item.text}</blockquote>
            </SectionBody>
          </Section>
          <Chain detail={detail} asOf={view.asOf} />
          <Uses detail={detail} view={view} />
        </div>
        <div className="flex flex-col gap-4">
          <Provenance detail={detail} />
          <Dependencies detail={detail} />
        </div>
      </div>
    </PageBody>
  );
}

import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { ItemDetail } from "@/lib/features/memory/browse/read-item";
import { itemHref } from "./params";
import { TextDiff } from "./text-diff";

export function Chain({ detail: { seq, chain, chainIsCut }, asOf }: { detail: ItemDetail; asOf?: string }): ReactNode {
  if (chain.length === 1) {
    return (
      <Section title="Supersession">
        <SectionBody className="text-muted">It replaces no item, and none replaces it.</SectionBody>
      </Section>
    );
  }
  return (
    <Section title="Supersession" aside={chainIsCut ? "The chain goes on: open the item at either end" : "Oldest first"}>
      <ol className="divide-y">
        {chain.map((link) => {
          const replaced = chain.find((other) => other.seq === link.supersedesSeq);
          return (
            <li key={link.seq} className="flex flex-col gap-1 px-3 py-2">
              <div className="wrap-anywhere flex flex-wrap items-center gap-x-2">
                {link.seq === seq ? (
                  <>
                    <span className="font-medium">{link.id}</span>
                    <Badge>This item</Badge>
                  </>
                ) : (
                  <Link href={itemHref(link.seq, { asOf })} prefetch={false} className="link font-medium">
                    {link.id}
                  </Link>
                )}
                <span className="text-muted text-xs">
                  {replaced && `replaces ${replaced.id} · `}
                  {link.source} · <Time value={link.recordedAt} />
                </span>
              </div>
              <TextDiff before={(replaced ?? link).text} after={link.text} />
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

"use client";

import clsx from "clsx";
import { ChevronRight, CircleCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { EvidenceBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { TONE_CLASSES } from "@/components/ui/tone";
import type { Attention, AttentionItem } from "@/lib/features/overview/attention";
import { wordingOf } from "./attention-wording";

const POLL_MS = 3000;

const keyOf = (item: AttentionItem): string =>
  [item.account, item.kind, "code" in item && item.code, "decisionId" in item && item.decisionId].join(" ");

function AttentionRow({ item }: { item: AttentionItem }): ReactNode {
  const { icon: Icon, tone, title, detail, href, when } = wordingOf(item);
  return (
    <li className="border-b last:border-b-0">
      <Link href={href} prefetch={false} className="flex items-center gap-3 px-3 py-2 -outline-offset-2 hover:bg-hover">
        <span className={clsx("grid size-6 shrink-0 place-items-center rounded-md", TONE_CLASSES[tone])}>
          <Icon className="size-3.5" />
        </span>
        <span className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-4 gap-y-1">
          <span className="wrap-anywhere min-w-0">
            <span className="mr-1 font-medium">{title}</span> <span className="text-muted max-lg:block">{detail}</span>
          </span>
          <span className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
            {when && (
              <span className="text-muted text-xs max-sm:w-full">
                {when[0]} <Time value={when[1]} />
              </span>
            )}
            <span className="wrap-anywhere lg:min-w-20">{item.account}</span>
            <EvidenceBadge level={item.evidence} />
          </span>
        </span>
        <ChevronRight className="size-3.5 shrink-0 text-muted" />
      </Link>
    </li>
  );
}

export function AttentionList({ initial }: { initial: Attention }): ReactNode {
  const { data = initial, error } = useLive("readAttention", {}, { everyMs: POLL_MS, initialData: initial });
  return (
    <Section title="Needs a person" aside={data.more && `The ${data.items.length} most urgent`}>
      {error && (
        <Notice tone="bad" className="m-3">
          This list may be out of date: {error.message}
        </Notice>
      )}
      {data.items.length > 0 && (
        <ul className="max-h-96 overflow-y-auto">
          {data.items.map((item) => (
            <AttentionRow key={keyOf(item)} item={item} />
          ))}
        </ul>
      )}
      {data.items.length === 0 && !error && (
        <SectionBody className="flex items-center gap-2 text-muted">
          <CircleCheck className="size-4 shrink-0 text-good" /> Nothing needs a person right now.
        </SectionBody>
      )}
    </Section>
  );
}

"use client";

import { PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/notice";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Checkpoint } from "@/lib/features/audit/signing/format";
import { Hash, SaveLink } from "./values";

export function Checkpoints({ checkpoints }: { checkpoints: Checkpoint[] }): ReactNode {
  const { mutate, error, isPending } = useAction("signLog");
  const sign = (
    <Button size="sm" className="text-ink" disabled={isPending} onClick={() => mutate({})}>
      <PenLine /> Sign now
    </Button>
  );
  return (
    <Section title="Latest checkpoints" aside={sign}>
      <ErrorNotice error={error} className="m-3" />
      <DataTable
        label="Checkpoints"
        items={checkpoints}
        keyOf={(checkpoint) => checkpoint.signature}
        empty={
          <Nothing>
            None yet. One is signed each day and at each export. Kept elsewhere, it shows any later cut or rewrite.
          </Nothing>
        }
        columns={[
          { head: "Signed", cell: (checkpoint) => <Time value={checkpoint.signedAt} /> },
          { head: "Up to event", numeric: true, cell: (checkpoint) => checkpoint.seq },
          { head: "Head", cell: (checkpoint) => <Hash value={checkpoint.head} /> },
          {
            head: "File",
            cell: (checkpoint) => (
              <SaveLink name={`checkpoint-${checkpoint.seq}.json`} text={`${JSON.stringify(checkpoint)}\n`} />
            ),
          },
        ]}
      />
    </Section>
  );
}

"use client";

import { PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { Nothing } from "@/components/accounts/notes";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Checkpoint } from "@/lib/features/audit/signing/format";
import { Hash } from "./hash";
import { SaveLink } from "./save-link";

export function Checkpoints({ checkpoints }: { checkpoints: Checkpoint[] }): ReactNode {
  const { mutate, error, isPending } = useAction("signLog");
  const sign = (
    <Button size="sm" className="text-ink" disabled={isPending} onClick={() => mutate({})}>
      <PenLine /> Sign now
    </Button>
  );
  return (
    <Section title="Latest checkpoints" aside={sign}>
      {error && (
        <Notice tone="bad" className="m-3">
          {error.message}
        </Notice>
      )}
      {checkpoints.length === 0 ? (
        <Nothing>None yet. One is signed each day and at each export. Kept elsewhere, it shows any later cut or rewrite.</Nothing>
      ) : (
        <Table label="Checkpoints">
          <thead>
            <Row>
              <HeadCell>Signed</HeadCell>
              <HeadCell numeric>Up to event</HeadCell>
              <HeadCell>Head</HeadCell>
              <HeadCell>File</HeadCell>
            </Row>
          </thead>
          <tbody>
            {checkpoints.map((checkpoint) => (
              <Row key={checkpoint.signature}>
                <Cell>
                  <Time value={checkpoint.signedAt} />
                </Cell>
                <Cell numeric>{checkpoint.seq}</Cell>
                <Cell>
                  <Hash value={checkpoint.head} />
                </Cell>
                <Cell>
                  <SaveLink name={`checkpoint-${checkpoint.seq}.json`} text={`${JSON.stringify(checkpoint)}\n`} />
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

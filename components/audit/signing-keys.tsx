"use client";

import type { ReactNode } from "react";
import { type Confirmation, useActionDialog } from "@/components/accounts/action-dialog";
import { Nothing } from "@/components/accounts/notes";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { KeyEntry } from "@/lib/features/audit/signing/keys";
import { Hash } from "./hash";
import { SaveLink } from "./save-link";

const ROTATE: Confirmation = {
  title: "Rotate the signing key?",
  description: "The old key signs the new one and is then overwritten. Whoever trusts the old public key can go on using it.",
  confirm: "Rotate the key",
  action: "rotateSigningKey",
  input: () => ({}),
};

/** `keys` are newest first. */
export function SigningKeys({ keys, canRotate }: { keys: KeyEntry[]; canRotate: boolean }): ReactNode {
  const [dialog, ask] = useActionDialog();
  const rotate = canRotate && keys.length > 0 && (
    <Button size="sm" className="text-ink" onClick={() => ask(ROTATE)}>
      Rotate
    </Button>
  );
  return (
    <Section title="Signing keys" aside={rotate}>
      {keys.length === 0 ? (
        <Nothing>None yet. The first checkpoint makes one, and keeps it outside the database.</Nothing>
      ) : (
        <Table label="Signing keys" className="whitespace-nowrap">
          <thead>
            <Row>
              <HeadCell>Key id</HeadCell>
              <HeadCell>State</HeadCell>
              <HeadCell>Since</HeadCell>
              <HeadCell>Public key</HeadCell>
            </Row>
          </thead>
          <tbody>
            {keys.map(({ key, addedAt }, index) => (
              <Row key={key.keyId}>
                <Cell>
                  <Hash value={key.keyId} />
                </Cell>
                <Cell className="space-x-1">
                  {index === 0 ? <Badge tone="good">In use</Badge> : <Badge>Retired</Badge>}
                  {index < keys.length - 1 && !key.endorsedBy && <Badge tone="warn">Not signed by the key before</Badge>}
                </Cell>
                <Cell>
                  <Time value={addedAt} />
                </Cell>
                <Cell>
                  <SaveLink name={`countersign-${key.keyId.slice(0, 8)}.pem`} text={key.publicKey} />
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
      {dialog}
    </Section>
  );
}

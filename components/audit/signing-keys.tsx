"use client";

import type { ReactNode } from "react";
import { type Confirmation, useActionDialog } from "@/components/data/action-dialog";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { KeyEntry } from "@/lib/features/audit/signing/keys";
import { Hash, SaveLink } from "./values";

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
      <DataTable
        label="Signing keys"
        className="whitespace-nowrap"
        items={keys}
        keyOf={({ key }) => key.keyId}
        empty={<Nothing>None yet. The first checkpoint makes one, and keeps it outside the database.</Nothing>}
        columns={[
          { head: "Key id", cell: ({ key }) => <Hash value={key.keyId} /> },
          {
            head: "State",
            className: "space-x-1",
            cell: ({ key }) => (
              <>
                {key === keys[0]?.key ? <Badge tone="good">In use</Badge> : <Badge>Retired</Badge>}
                {key !== keys.at(-1)?.key && !key.endorsedBy && <Badge tone="warn">Not signed by the key before</Badge>}
              </>
            ),
          },
          { head: "Since", cell: ({ addedAt }) => <Time value={addedAt} /> },
          {
            head: "Public key",
            cell: ({ key }) => <SaveLink name={`countersign-${key.keyId.slice(0, 8)}.pem`} text={key.publicKey} />,
          },
        ]}
      />
      {dialog}
    </Section>
  );
}

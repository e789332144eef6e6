"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { dec } from "@/lib/core/decimal";
import type { LimitTarget, SizeAfterLossesLimit } from "@/lib/features/history/replay/adopt-limit";

interface AdoptFormProps {
  from: string;
  limit: SizeAfterLossesLimit;
  targets: LimitTarget[];
}

export function AdoptForm({ from, limit, targets }: AdoptFormProps): ReactNode {
  const [account, setAccount] = useState(from);
  const adopt = useAction("adoptLimit");
  const target = targets.find(({ id }) => id === account);
  if (!target) return null;
  const { limit: current, version } = target;
  const inForce = current?.losses === limit.losses && dec(current.multiple).eq(limit.multiple);
  const loosens = current !== null && (current.losses < limit.losses || dec(current.multiple).lt(limit.multiple));

  function choose(id: string): void {
    setAccount(id);
    adopt.reset();
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <Field label="Adopt in" className="w-64">
          <Select value={account} disabled={adopt.isPending} onChange={(event) => choose(event.target.value)}>
            {targets.map(({ id, evidence }) => (
              <option key={id} value={id}>
                {id} ({evidence})
              </option>
            ))}
          </Select>
        </Field>
        {!inForce && (
          <Button
            variant="primary"
            disabled={adopt.isPending || adopt.isSuccess}
            onClick={() => adopt.mutate({ account, from, limit, expectedVersion: version })}
          >
            Adopt as version {version + 1}
          </Button>
        )}
      </div>
      {inForce && (
        <Notice tone="good" role="status">
          In force in{" "}
          <Link className="underline" href={`/accounts/${account}/mandate`}>
            version {version} of the mandate of {account}
          </Link>
          .
        </Notice>
      )}
      {current && !inForce && (
        <Notice tone="warn">
          This replaces {current.multiple} × after {current.losses} in a row
          {loosens && ", and allows sizes that the current limit stops"}.
        </Notice>
      )}
      {adopt.data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {adopt.error && <Notice tone="bad">{adopt.error.message}</Notice>}
      <p className="text-muted text-xs">
        The limit applies only to orders that go through the gate, so choose the account that your agent trades. The streak and
        the median are those of the trades that the gate has seen in that account.
      </p>
    </div>
  );
}

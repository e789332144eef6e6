"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Options, Select } from "@/components/ui/field";

export function AccountPicker({ accounts, chosen }: { accounts: string[]; chosen: string }): ReactNode {
  const router = useRouter();
  return (
    <Select
      aria-label="Account"
      className="max-w-56"
      value={chosen}
      onChange={({ target }) => router.push(`/connect?${new URLSearchParams({ account: target.value })}`, { scroll: false })}
    >
      <Options values={accounts} />
    </Select>
  );
}

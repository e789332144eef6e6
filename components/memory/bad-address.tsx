import type { ReactNode } from "react";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { PageHeader } from "@/components/ui/page";

export function badMemoryAddress(error: unknown, restart: string): ReactNode {
  return (
    <>
      <PageHeader title="Memory" />
      <BadAddress problem={addressProblem(error)} restart={restart} />
    </>
  );
}

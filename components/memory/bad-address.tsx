import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { FailedState } from "@/components/ui/states";
import { isRefusal } from "@/lib/core/errors";
import { LinkButton } from "./pager";

/** What to show when the address's parameters are refused. Any other error goes on to the error page. */
export function badAddress(error: unknown, restart: string): ReactNode {
  if (!isRefusal(error, "invalid_input") && !isRefusal(error, "forbidden")) throw error;
  return (
    <>
      <PageHeader title="Memory" />
      <FailedState title="This address cannot be used" action={<LinkButton href={restart}>Start again</LinkButton>}>
        {error.message}
      </FailedState>
    </>
  );
}

import type { ReactNode } from "react";
import { isRefusal } from "@/lib/core/errors";
import { LinkButton } from "./button";
import { FailedState } from "./states";

/** What is wrong with the address, if that is why a page's query was refused. Any other error goes on to the error page. */
export function addressProblem(error: unknown): string {
  if (isRefusal(error, "invalid_input") || isRefusal(error, "forbidden")) return error.message;
  throw error;
}

export function BadAddress({
  problem,
  restart,
  label = "Start again",
}: {
  problem: string;
  restart: string;
  label?: string;
}): ReactNode {
  return (
    <FailedState title="This address cannot be used" action={<LinkButton href={restart}>{label}</LinkButton>}>
      {problem}
    </FailedState>
  );
}

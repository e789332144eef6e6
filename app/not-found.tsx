import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { NoMatchState } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return (
    <NoMatchState title="Nothing at this address" action={<LinkButton href="/">Go to the overview</LinkButton>}>
      The link may be mistyped, or lead to an account that is not one of yours, or to a demo that has ended.
    </NoMatchState>
  );
}

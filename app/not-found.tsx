import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { NoMatchState } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  const action = (
    <Button asChild>
      <Link href="/">Go to the overview</Link>
    </Button>
  );
  return (
    <NoMatchState title="Nothing at this address" action={action}>
      The link may be mistyped, or lead to an account that is not one of yours, or to a demo that has ended.
    </NoMatchState>
  );
}

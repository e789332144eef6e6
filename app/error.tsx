"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FailedState } from "@/components/ui/states";

export default function PageFailed({ retry }: { retry: () => void }): ReactNode {
  return (
    <FailedState title="This page failed to load" action={<Button onClick={retry}>Try again</Button>}>
      The server could not be reached, or could not read its data. Its output names the cause.
    </FailedState>
  );
}

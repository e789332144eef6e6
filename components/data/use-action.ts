"use client";

import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ErrorCode, errorFromData } from "@/lib/core/errors";
import type { ActionName, ActionValue } from "@/lib/doors/operations";
import { performAction } from "./action";
import { useViewer } from "./viewer-context";

type ActionError = Error & { code?: ErrorCode };

/** An operation of lib/doors/operations as a mutation. A refusal is its `error`. Afterwards the page and its live data are read again. */
export function useAction<Name extends ActionName>(
  name: Name,
  { refresh = true }: { refresh?: boolean } = {},
): UseMutationResult<ActionValue<Name>, ActionError, unknown> {
  const { workspace } = useViewer();
  const router = useRouter();
  const queryClient = useQueryClient();
  return useMutation({
    // An approval must fail at once when offline, and not be sent whenever the network returns.
    networkMode: "always",
    async mutationFn(input: unknown) {
      const result = await performAction(name, workspace, input).catch(() => {
        throw new Error("The server did not answer, so this may or may not have been done. Reload the page to see.");
      });
      if ("error" in result) throw errorFromData(result.error);
      return result.value as ActionValue<Name>;
    },
    onSettled() {
      if (!refresh) return;
      void queryClient.invalidateQueries();
      router.refresh();
    },
  });
}

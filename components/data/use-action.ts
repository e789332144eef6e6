"use client";

import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ErrorCode } from "@/lib/core/errors";
import type { ServerAction } from "./action-types";
import { useViewer } from "./viewer-context";

export type ActionError = Error & { code?: ErrorCode };

/** A server action as a mutation. A refusal is its `error`. Afterwards the page and its live data are read again. */
export function useAction<Value>(
  action: ServerAction<Value>,
  { refresh = true }: { refresh?: boolean } = {},
): UseMutationResult<Value, ActionError, unknown> {
  const { workspace } = useViewer();
  const router = useRouter();
  const queryClient = useQueryClient();
  return useMutation({
    // An approval must fail at once when offline, and not be sent whenever the network returns.
    networkMode: "always",
    async mutationFn(input: unknown) {
      const result = await action({ workspace, input }).catch(() => {
        throw new Error("The server did not answer, so this may or may not have been done. Reload the page to see.");
      });
      if (!result.ok) throw Object.assign(new Error(result.message), { code: result.code });
      return result.value;
    },
    onSettled() {
      if (!refresh) return;
      void queryClient.invalidateQueries();
      router.refresh();
    },
  });
}

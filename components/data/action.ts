"use server";

import { type ErrorData, errorData, isRefusal } from "@/lib/core/errors";
import { signedInViewer } from "./viewer";

/** The server action behind `useAction`. A refusal comes back as data, because Next hides the message of anything thrown. */
export async function performAction(
  name: string,
  shownWorkspace: string,
  input: unknown,
): Promise<{ value: unknown } | { error: ErrorData }> {
  try {
    const viewer = await signedInViewer();
    viewer.requireWorkspace(shownWorkspace);
    return { value: await viewer.act(name, input) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { error: errorData(error) };
  }
}

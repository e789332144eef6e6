"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { deleteView, savedViewSchema, saveView } from "@/lib/features/decisions/list/saved-views";

export async function saveViewAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, savedViewSchema, ({ desk, actor }, view) => saveView(desk.db, actor, view));
}

export async function deleteViewAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, savedViewSchema.pick({ name: true }), ({ desk, actor }, { name }) =>
    deleteView(desk.db, actor, name),
  );
}

"use server";

import { headers } from "next/headers";
import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { refusal } from "@/lib/core/errors";
import { Email } from "@/lib/features/access/credentials";
import { addKey, newKeySchema, revokeKey } from "@/lib/features/access/keys";
import { revokeSession } from "@/lib/features/access/open-sessions";
import { changePassword, passwordChangeSchema, passwordLink } from "@/lib/features/access/passwords";
import type { AuthWriter } from "@/lib/features/access/precondition";
import {
  addUser,
  changeUser,
  removeUser,
  resetPassword,
  type SignInGrant,
  setUserDisabled,
  userAccessSchema,
} from "@/lib/features/access/users";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

const Id = z.string().max(100);
const Disabling = z.strictObject({ email: Email, disabled: z.boolean() });

/** Users, sessions and keys belong to the server, whichever workspace the browser has open. */
const writer = (): AuthWriter => sharedRuntime().desk.gate;
const linkOf = ({ token }: SignInGrant): string => passwordLink(sharedRuntime().publicUrl(), String(token));

export async function addUserAction(request: ActionRequest): Promise<ActionResult<string>> {
  return runAction(request, userAccessSchema, async ({ actor }, input) => linkOf(await addUser(writer(), actor, input)));
}

export async function changeUserAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, userAccessSchema, ({ actor }, input) => changeUser(writer(), actor, input));
}

export async function disableUserAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, Disabling, ({ actor }, input) => setUserDisabled(writer(), actor, input));
}

export async function removeUserAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, Email, ({ actor }, email) => removeUser(writer(), actor, email));
}

export async function resetPasswordAction(request: ActionRequest): Promise<ActionResult<string>> {
  return runAction(request, Email, async ({ actor }, email) => linkOf(await resetPassword(writer(), actor, email)));
}

export async function revokeSessionAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, Id, ({ actor }, id) => revokeSession(writer(), actor, id));
}

export async function changePasswordAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, passwordChangeSchema, async (_viewer, input) => {
    const session = await sharedRuntime().sessions.sessionOf(await headers());
    if (!session) throw refusal("unauthorized", "You are signed out. Reload the page to sign in again.");
    await changePassword(writer(), session, input);
  });
}

export async function addKeyAction(request: ActionRequest): Promise<ActionResult<string>> {
  return runAction(request, newKeySchema, async ({ actor }, input) => (await addKey(writer(), actor, input)).key);
}

export async function revokeKeyAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, Id, async ({ actor }, id) => void (await revokeKey(writer(), actor, id)));
}

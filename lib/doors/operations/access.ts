import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { Email } from "@/lib/features/access/credentials";
import { addKey, keyQuotaSchema, newKeySchema, revokeKey, setKeyQuota } from "@/lib/features/access/keys";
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
import { type ConsoleContext, consoleOperation } from "./operation";

const idSchema = z.string().max(100);

/** Users, sessions and keys belong to the server, whichever workspace the browser has open. */
const writerOf = ({ workspaces }: ConsoleContext): AuthWriter => workspaces.own.desk.gate;
const linkOf = ({ publicUrl }: ConsoleContext, { token }: SignInGrant): string => passwordLink(publicUrl(), String(token));

export const ACCESS_OPERATIONS = {
  addUser: consoleOperation({
    permission: "administer",
    input: userAccessSchema,
    run: async (context, user) => linkOf(context, await addUser(writerOf(context), context.actor, user)),
  }),
  changeUser: consoleOperation({
    permission: "administer",
    input: userAccessSchema,
    run: (context, user) => changeUser(writerOf(context), context.actor, user),
  }),
  setUserDisabled: consoleOperation({
    permission: "administer",
    input: z.strictObject({ email: Email, disabled: z.boolean() }),
    run: (context, input) => setUserDisabled(writerOf(context), context.actor, input),
  }),
  removeUser: consoleOperation({
    permission: "administer",
    input: Email,
    run: (context, email) => removeUser(writerOf(context), context.actor, email),
  }),
  resetPassword: consoleOperation({
    permission: "administer",
    input: Email,
    run: async (context, email) => linkOf(context, await resetPassword(writerOf(context), context.actor, email)),
  }),
  revokeSession: consoleOperation({
    permission: "read",
    input: idSchema,
    run: (context, id) => revokeSession(writerOf(context), context.actor, id),
  }),
  changePassword: consoleOperation({
    permission: "read",
    input: passwordChangeSchema,
    async run(context, change) {
      const session = await context.sessions.sessionOf(context.headers);
      if (!session) throw refusal("unauthorized", "You are signed out. Reload the page to sign in again.");
      await changePassword(writerOf(context), session, change);
    },
  }),
  addKey: consoleOperation({
    permission: "administer",
    input: newKeySchema,
    run: async (context, input) => (await addKey(writerOf(context), context.actor, input)).key,
  }),
  setKeyQuota: consoleOperation({
    permission: "administer",
    input: keyQuotaSchema,
    run: async (context, input) => void (await setKeyQuota(writerOf(context), context.actor, input)),
  }),
  revokeKey: consoleOperation({
    permission: "administer",
    input: idSchema,
    run: async (context, id) => void (await revokeKey(writerOf(context), context.actor, id)),
  }),
};

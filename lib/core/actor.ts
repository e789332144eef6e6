import { refusal } from "./errors";

export const ROLES = ["admin", "operator", "reviewer", "analyst", "agent", "feed"] as const;
export type Role = (typeof ROLES)[number];

/** Who is acting: a signed-in user, a key (by its name), or whoever runs the command line. */
export interface Actor {
  name: string;
  role: Role;
  /** The accounts within reach; null for all. */
  accounts: readonly string[] | null;
  /** Set when it is a person acting in their own name. */
  person?: string;
  /** Set when it is a key. */
  keyId?: string;
  /** How many bytes it may add to the database in a UTC day, and the id under which they are counted. People have no quota. */
  quota?: { id: string; dailyBytes: number };
}

const ALLOWED_ROLES = {
  read: ["admin", "operator", "reviewer", "analyst", "agent"],
  propose: ["admin", "operator", "agent"],
  review: ["admin", "operator", "reviewer"],
  operate: ["admin", "operator"],
  feed: ["admin", "feed"],
  administer: ["admin"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof ALLOWED_ROLES;

/** Whoever can run a command can already read the data directory, so it carries every right. */
export const COMMAND_LINE: Actor = { name: "command line", role: "admin", accounts: null };

/** A key is shown with the person whom it counts as. */
export const nameApprover = ({ by, person }: { by: string; person?: string }): string =>
  person === undefined || by.toLowerCase() === person ? by : `${by} (a key of ${person})`;

export const reaches = (actor: Actor, account: string): boolean => actor.accounts?.includes(account) ?? true;

export const onlyAccountOf = ({ accounts }: Actor): string | undefined => (accounts?.length === 1 ? accounts[0] : undefined);

export function can(actor: Actor, permission: Permission, account?: string): boolean {
  const roles: readonly Role[] = ALLOWED_ROLES[permission];
  return roles.includes(actor.role) && (account === undefined || reaches(actor, account));
}

/** For what concerns every account at once. `message` tells an actor who has only some why that is not enough. */
export function authorizeAllAccounts(actor: Actor, permission: Permission, message: string): void {
  authorize(actor, permission);
  if (actor.accounts) throw refusal("forbidden", message);
}

export function authorize(actor: Actor, permission: Permission, account?: string): void {
  if (!can(actor, permission)) {
    throw refusal("forbidden", `This needs one of the roles ${ALLOWED_ROLES[permission].join(", ")}; yours is ${actor.role}.`);
  }
  if (!can(actor, permission, account)) throw refusal("forbidden", "account: it is not one of your accounts.");
}

import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { EventType } from "@/lib/core/events/events";
import { type Restored, restoreDatabase } from "@/lib/features/backups/restore";
import type { Cli } from "../common/context";

/** What a person did to limit someone, and no venue can tell us again. */
const TO_REDO: readonly EventType[] = [
  "halt.set",
  "limit.latched",
  "mandate.set",
  "key.revoked",
  "quota.set",
  "user.changed",
  "user.disabled",
  "user.removed",
  "password.set",
  "password.reset",
  "session.revoked",
];

function describeLoss({ undone }: Restored): string {
  if (!undone) return "Later halts, mandate changes and revocations of keys or users are undone. Make them again.";
  const total = Object.values(undone).reduce((sum, count) => sum + count, 0);
  const toRedo = TO_REDO.filter((type) => undone[type]).map((type) => `${type} (${undone[type]})`);
  return `Later events undone: ${total}.${toRedo.length > 0 ? ` Look at these before you resume: ${toRedo.join(", ")}.` : ""}`;
}

export function define(command: Command, cli: Cli): void {
  command.action(async (file: string) => {
    const restored = await restoreDatabase(cli.config(), COMMAND_LINE, file, { nowMs: Date.now });
    const { head, paused, replaced } = restored;
    const lines = [
      `Restored the log as of event ${head.seq}, ${head.at}.`,
      ...(replaced ? [`What it replaced is in ${replaced}.`] : []),
      describeLoss(restored),
      `Accounts paused: ${paused.length}. Start the server, then run "countersign resume", which refuses any that has not reconciled.`,
    ];
    cli.report({ json: restored, text: lines.join("\n") });
  });
}

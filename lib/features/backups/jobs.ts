import { backupDatabase } from "@/db/backup";
import { readDatabase } from "@/db/open";
import type { Jobs } from "@/lib/features/jobs";

const backUp = ({ location, file }: { location: string; file: string }) =>
  readDatabase({ location }, (db) => backupDatabase(db, file));

export const BACKUP_JOBS = { backUp: async () => backUp } satisfies Jobs;

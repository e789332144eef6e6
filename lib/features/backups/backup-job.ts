import { type Backup, backupDatabase } from "@/db/backup";
import { openDatabase } from "@/db/open";

export async function backUp({ location, file }: { location: string; file: string }): Promise<Backup> {
  const db = await openDatabase(location, { readOnly: true });
  try {
    return await backupDatabase(db, file);
  } finally {
    db.close();
  }
}

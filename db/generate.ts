import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateFirstMigration } from "./first-migration";

const folder = join(import.meta.dirname, "migrations");
const files = await generateFirstMigration();

mkdirSync(join(folder, "meta"), { recursive: true });
for (const [name, text] of Object.entries(files)) {
  const path = join(folder, name);
  writeFileSync(`${path}.partial`, text);
  renameSync(`${path}.partial`, path);
}
for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  if (entry.isFile() && !Object.keys(files).some((name) => join(folder, name) === path)) rmSync(path);
}
console.log(`Wrote ${Object.keys(files).join(", ")} in db/migrations.`);

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const HASH_SUFFIX = /-[0-9a-f]{16}$/;

const packagesIn = (dir) =>
  readdirSync(dir).flatMap((name) =>
    name.startsWith("@") ? readdirSync(join(dir, name)).map((inner) => `${name}/${inner}`) : name,
  );

/** Turbopack reaches external packages through symlinks with hashed names, which `npm pack` drops. */
export function restoreExternalNames(nextDir) {
  const links = join(nextDir, "node_modules");
  if (!existsSync(links)) return;
  const hashedNames = packagesIn(links).filter((name) => HASH_SUFFIX.test(name));
  for (const name of readdirSync(join(nextDir, "server"), { recursive: true })) {
    if (!name.endsWith(".js")) continue;
    const file = join(nextDir, "server", name);
    const code = readFileSync(file, "utf8");
    const restored = hashedNames.reduce((text, hashed) => text.replaceAll(hashed, hashed.replace(HASH_SUFFIX, "")), code);
    if (restored !== code) writeFileSync(file, restored);
  }
}

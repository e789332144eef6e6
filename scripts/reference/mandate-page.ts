import { z } from "zod";
import { mandateSchema } from "@/lib/core/rules";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { MAX_MANDATE_SYMBOLS } from "@/lib/core/rules/scope";
import { code, page, table } from "./markdown";

type Schema = z.core.JSONSchema.JSONSchema;

/** A figure may be written as a number or as a string, which is the only union that a mandate has. */
function formOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(" or ");
  if (schema.anyOf || Array.isArray(schema.type)) return "number";
  if (schema.properties) return code(`{${Object.keys(schema.properties).join(", ")}}`);
  const [item, entry] = [schema.items, schema.additionalProperties].map((part) => part as Schema | undefined);
  if (item?.properties) return `list of ${formOf(item)}`;
  if (entry?.properties) return `symbol → ${formOf(entry)}`;
  if (entry) return `asset → ${formOf(entry)}`;
  if (schema.prefixItems) return `list of ${schema.prefixItems.length} numbers`;
  if (schema.type === "boolean") return "`true` or `false`";
  return schema.type === "array" ? "list" : "text";
}

function defaultOf(field: z.ZodType): string {
  const { success, data } = field.safeParse(undefined);
  if (!success) return "required";
  return data === undefined ? "none" : code(String(data));
}

const rowsOf = (shape: Record<string, z.ZodType>): string[][] =>
  Object.entries(shape).map(([key, field]) => [
    code(key),
    formOf(z.toJSONSchema(field, { io: "input" })),
    defaultOf(field),
    field.description ?? "",
  ]);

export function mandatePage(): string {
  const rows = rowsOf(mandateSchema.shape);
  return page("Mandate keys", [
    "A mandate is a YAML or JSON file of an account's limits. [`countersign mandate`](cli.md#mandate) writes a starter and puts one in force.",
    [
      "- A limit that is absent is not enforced. A key that is not listed here is refused.",
      "- Amounts are in the account's currency. A number may be quoted, and is never negative. 100 basis points are 1%.",
      `- ${code("symbols")} holds at most ${MAX_MANDATE_SYMBOLS}.`,
      "- [Risk, hours and limits by symbol](../start/mandate.md) explains `maxPositionRisk`, `tradingHours` and `perSymbol`.",
    ].join("\n"),
    table(["Key", "Form", "Default", "Meaning"], rows),
  ]);
}

export function groupLimitsPage(): string {
  return page("Group limits", [
    "A [group's](../start/groups.md) limits are a YAML or JSON file for [`countersign group`](cli.md#group). A limit that is absent is not enforced, and a key that is not listed here is refused. Amounts are in the members' currency.",
    table(["Key", "Form", "Default", "Meaning"], rowsOf(groupLimitsSchema.shape)),
  ]);
}

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { PaddedSection, Section, SectionBody } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { type AssetDraft, FIELD_KEYS, FIELD_LABELS, type FieldKey, type GroupDraft, type GroupDraftReading } from "./group-draft";

const WORD_PLACEHOLDERS: Partial<Record<FieldKey, string>> = { timezone: "UTC (default)", par: "Such as USD, USDC" };

interface LimitsFormProps {
  draft: GroupDraft;
  problems: GroupDraftReading["problems"];
  /** Empty while a new group has no member. */
  currency: string;
  onChange(draft: GroupDraft): void;
}

const inCurrency = (label: string, currency: string): string => (currency ? `${label} (${currency})` : label);

function AssetRows({ draft, problems, currency, onChange }: LimitsFormProps): ReactNode {
  const { assets } = draft;
  const setAssets = (next: AssetDraft[]): void => onChange({ ...draft, assets: next });
  const blank = { id: Math.max(0, ...assets.map(({ id }) => id)) + 1, asset: "", limit: "", symbols: "" };
  return (
    <PaddedSection title="Limits by asset">
      <p className="text-muted text-xs">
        {groupLimitsSchema.shape.maxAssetExposure.description} A symbol's asset is its text before a slash, unless it is listed
        here.
      </p>
      {assets.map((row, index) => {
        const input = (key: "asset" | "limit" | "symbols", placeholder: string): ReactNode => (
          <Input
            autoComplete="off"
            inputMode={key === "limit" ? "decimal" : "text"}
            placeholder={placeholder}
            value={row[key]}
            onChange={(event) => setAssets(assets.with(index, { ...row, [key]: event.target.value }))}
          />
        );
        return (
          <fieldset key={row.id} aria-label={`Asset ${index + 1}`} className="flex min-w-0 flex-wrap items-end gap-2">
            <Field label="Asset" className="flex-1 basis-28">
              {input("asset", "Such as BTC")}
            </Field>
            <Field label={inCurrency("Each side", currency)} className="flex-1 basis-28">
              {input("limit", "Not enforced")}
            </Field>
            <Field label="Symbols" className="flex-2 basis-48">
              {input("symbols", "Separated by commas")}
            </Field>
            <Button
              variant="ghost"
              aria-label={`Remove asset ${index + 1}`}
              onClick={() => setAssets(assets.toSpliced(index, 1))}
            >
              <X />
            </Button>
          </fieldset>
        );
      })}
      {[...new Set(problems.flatMap(({ place, message }) => (place === "assets" ? message : [])))].map((message) => (
        <p key={message} role="alert" className="wrap-anywhere text-bad text-xs">
          {message}
        </p>
      ))}
      <Button size="sm" className="self-start" onClick={() => setAssets([...assets, blank])}>
        <Plus /> Add an asset
      </Button>
    </PaddedSection>
  );
}

export function LimitsForm(props: LimitsFormProps): ReactNode {
  const { draft, problems, currency, onChange } = props;
  return (
    <>
      <Section title="Limits" aside="An empty limit is not enforced">
        <SectionBody className="grid gap-4 sm:grid-cols-2">
          {FIELD_KEYS.map((key) => {
            const error = problems.find(({ place }) => place === key)?.message;
            const isAmount = !WORD_PLACEHOLDERS[key];
            return (
              <Field
                key={key}
                label={inCurrency(FIELD_LABELS[key], isAmount ? currency : "")}
                hint={groupLimitsSchema.shape[key].description}
                error={error}
              >
                <Input
                  autoComplete="off"
                  inputMode={isAmount ? "decimal" : "text"}
                  placeholder={WORD_PLACEHOLDERS[key] ?? "Not enforced"}
                  aria-invalid={error !== undefined}
                  value={draft.fields[key]}
                  onChange={(event) => onChange({ ...draft, fields: { ...draft.fields, [key]: event.target.value } })}
                />
              </Field>
            );
          })}
        </SectionBody>
      </Section>
      <AssetRows {...props} />
    </>
  );
}

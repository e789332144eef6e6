import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Field, Input, Options, Select } from "@/components/ui/field";

export function ExportForm({ workspace, accounts, whole }: { workspace: string; accounts: string[]; whole: boolean }): ReactNode {
  return (
    <PaddedSection title="Export">
      <p className="text-muted">
        A signed file that anyone can check offline with <code className="text-xs">countersign audit verify FILE</code>. A part of
        the log proves each event in it, but not that none was left out.
      </p>
      <form action="/audit/download" className="grid grid-cols-2 gap-3">
        <input type="hidden" name="workspace" value={workspace} />
        <Field label="Account">
          <Select name="account">
            <option value="">{whole ? "All" : "All of yours"}</option>
            <Options values={accounts} />
          </Select>
        </Field>
        <Field label="Strategy">
          <Input name="strategy" placeholder="Any" />
        </Field>
        <Field label="First day (UTC)">
          <Input name="first" type="date" />
        </Field>
        <Field label="Last day (UTC)">
          <Input name="last" type="date" />
        </Field>
        <Button type="submit" className="justify-self-start">
          <Download /> Download
        </Button>
      </form>
    </PaddedSection>
  );
}

"use client";

import { History } from "lucide-react";
import { DateTime } from "luxon";
import { useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { usePreferences } from "@/components/ui/preferences";
import { Time } from "@/components/ui/time";
import { memoryParams } from "./params";

export function AsOfPicker({ asOf }: { asOf?: string }): ReactNode {
  const { zone } = usePreferences();
  const [open, setOpen] = useState(false);
  const [, setParams] = useQueryStates(memoryParams, { shallow: false, history: "push" });
  function choose(time: string | null): void {
    setOpen(false);
    void setParams({ asOf: time, before: null });
  }
  const trigger = (
    <Button>
      <History /> As of {asOf ? <Time value={asOf} /> : "now"}
    </Button>
  );
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={trigger}
      title="View as of a time"
      description="Shows what had been recorded by then, as it stood then."
    >
      <form
        className="flex flex-col gap-3"
        action={(form) =>
          choose(
            DateTime.fromISO(String(form.get("time")), { zone })
              .toUTC()
              .toISO(),
          )
        }
      >
        <Field label={`Time (${zone})`}>
          <Input
            name="time"
            type="datetime-local"
            step={1}
            max="9999-01-01T00:00"
            required
            defaultValue={asOf && DateTime.fromISO(asOf, { zone, locale: "en-US" }).toFormat("yyyy-MM-dd'T'HH:mm:ss")}
          />
        </Field>
        <div className="flex justify-end gap-2">
          {asOf && <Button onClick={() => choose(null)}>Back to now</Button>}
          <Button type="submit" variant="primary">
            View
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

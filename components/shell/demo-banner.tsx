import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { SubmitButton } from "@/components/ui/submit-button";

export function DemoBanner({ leave }: { leave: () => Promise<void> }): ReactNode {
  return (
    <aside aria-label="Demo" className="flex items-center gap-2 border-b bg-info-soft px-4 py-1.5 text-info md:px-6">
      <FlaskConical className="size-4 shrink-0" />
      <p className="flex-1">
        <strong className="font-semibold">This is the demo.</strong> Its accounts are simulated, and nothing here enters your log.
      </p>
      <form action={leave}>
        <SubmitButton variant="secondary" size="sm" className="text-ink">
          Leave the demo
        </SubmitButton>
      </form>
    </aside>
  );
}

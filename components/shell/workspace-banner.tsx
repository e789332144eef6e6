import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { SubmitButton } from "@/components/ui/submit-button";
import type { Workspace } from "@/lib/doors/runtime/workspace";

interface WorkspaceBannerProps {
  workspace: Pick<Workspace, "kind" | "origin">;
  leaveDemo: () => Promise<void>;
  leaveTraces: () => Promise<void>;
}

/** Says on every page that what it shows is not the user's own accounts. */
export function WorkspaceBanner({ workspace: { kind, origin }, leaveDemo, leaveTraces }: WorkspaceBannerProps): ReactNode {
  if (kind === "own") return null;
  const { label, lead, exit, leave } = origin
    ? { label: "Fixture", lead: `This is the fixture “${origin.title}”.`, exit: "Back to the run", leave: leaveTraces }
    : { label: "Demo", lead: "This is the demo.", exit: "Leave the demo", leave: leaveDemo };
  return (
    <aside aria-label={label} className="flex items-center gap-2 border-b bg-info-soft px-4 py-1.5 text-info md:px-6">
      <FlaskConical className="size-4 shrink-0" />
      <p className="wrap-anywhere flex-1">
        <strong className="font-semibold">{lead}</strong> Its accounts are simulated, and nothing done to them enters your log.
      </p>
      <form action={leave}>
        <SubmitButton variant="secondary" size="sm" className="text-ink">
          {exit}
        </SubmitButton>
      </form>
    </aside>
  );
}

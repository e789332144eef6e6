import { FlaskConical, LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { signOutAction } from "@/components/auth/actions";
import type { Viewer } from "@/components/data/viewer";
import { leaveTracesAction } from "@/components/fixtures/actions";
import { FlattenAll } from "@/components/halts/flatten-all";
import { HaltAll } from "@/components/halts/halt-all";
import { Button } from "@/components/ui/button";
import { wordsOf } from "@/components/ui/format";
import { Logo } from "@/components/ui/logo";
import { SubmitButton } from "@/components/ui/submit-button";
import type { Actor } from "@/lib/core/actor";
import { leaveDemoAction } from "./actions";
import { Nav } from "./nav";
import { PhoneMenu } from "./phone-menu";
import { ThemePicker, ZonePicker } from "./preference-pickers";

/** Says on every page that what it shows is not the user's own accounts. */
function WorkspaceBanner({ workspace: { kind, origin } }: Pick<Viewer, "workspace">): ReactNode {
  if (kind === "own") return null;
  const { label, lead, exit, leave } = origin
    ? { label: "Fixture", lead: `This is the fixture “${origin.title}”.`, exit: "Back to the run", leave: leaveTracesAction }
    : { label: "Demo", lead: "This is the demo.", exit: "Leave the demo", leave: leaveDemoAction };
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

function Sidebar({ actor }: { actor: Actor }): ReactNode {
  return (
    <div className="flex flex-1 flex-col justify-between gap-3 md:min-h-0">
      {/* In a low window the links scroll, so that Halt all stays in sight. */}
      <div className="md:-m-1 md:overflow-y-auto md:p-1">
        <Nav />
      </div>
      <div className="flex flex-col gap-2">
        <HaltAll className="max-md:hidden" />
        <FlattenAll />
        <ZonePicker />
        <ThemePicker />
        <form action={signOutAction} className="mt-1 flex items-center justify-between gap-1 border-t pt-3 pl-1">
          <div className="min-w-0">
            <p className="truncate font-medium">{actor.name}</p>
            <p className="text-muted text-xs">{wordsOf(actor.role)}</p>
          </div>
          <Button type="submit" variant="ghost" size="icon" aria-label="Sign out" title="Sign out">
            <LogOut />
          </Button>
        </form>
      </div>
    </div>
  );
}

export function Shell({ actor, workspace, children }: Pick<Viewer, "actor" | "workspace"> & { children: ReactNode }): ReactNode {
  return (
    <div className="min-h-dvh md:flex">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-md border bg-raised px-3 py-1.5 focus:top-2 print:hidden">
        Skip to content
      </a>
      <header className="top-0 z-30 border-b bg-panel max-md:sticky md:w-52 md:shrink-0 md:border-r md:border-b-0 print:hidden">
        <div className="sticky top-0 flex flex-col px-3 md:h-dvh md:pb-3">
          <div className="flex h-12 shrink-0 items-center justify-between pl-1.5">
            <Logo />
            <div className="flex items-center gap-2 md:hidden">
              <HaltAll />
              <PhoneMenu>
                <Sidebar actor={actor} />
              </PhoneMenu>
            </div>
          </div>
          <div className="hidden min-h-0 flex-1 flex-col pt-1 md:flex">
            <Sidebar actor={actor} />
          </div>
        </div>
      </header>
      <div className="min-w-0 flex-1">
        <WorkspaceBanner workspace={workspace} />
        <main id="content">{children}</main>
      </div>
    </div>
  );
}

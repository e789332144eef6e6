import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { HaltAll } from "@/components/accounts/halt-all";
import { Button } from "@/components/ui/button";
import { wordsOf } from "@/components/ui/format";
import { Logo } from "@/components/ui/logo";
import type { Actor } from "@/lib/core/actor";
import { Nav } from "./nav";
import { PhoneMenu } from "./phone-menu";
import { ThemePicker } from "./theme-picker";
import { ZonePicker } from "./zone-picker";

interface SidebarProps {
  actor: Actor;
  signOut: () => Promise<void>;
}

function Sidebar({ actor, signOut }: SidebarProps): ReactNode {
  return (
    <div className="flex flex-1 flex-col justify-between gap-6">
      <Nav />
      <div className="flex flex-col gap-2">
        <HaltAll className="max-md:hidden" />
        <ZonePicker />
        <ThemePicker />
        <form action={signOut} className="mt-1 flex items-center justify-between gap-1 border-t pt-3 pl-1">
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

export function Shell({ banner, children, ...sidebar }: SidebarProps & { banner: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="min-h-dvh md:flex">
      <a href="#content" className="fixed -top-20 left-2 z-50 rounded-md border bg-raised px-3 py-1.5 focus:top-2">
        Skip to content
      </a>
      <header className="top-0 z-30 border-b bg-panel max-md:sticky md:w-52 md:shrink-0 md:border-r md:border-b-0 print:hidden">
        <div className="sticky top-0 flex flex-col px-3 md:h-dvh md:pb-3">
          <div className="flex h-12 shrink-0 items-center justify-between pl-1.5">
            <Logo />
            <div className="flex items-center gap-2 md:hidden">
              <HaltAll />
              <PhoneMenu>
                <Sidebar {...sidebar} />
              </PhoneMenu>
            </div>
          </div>
          <div className="hidden flex-1 flex-col pt-1 md:flex">
            <Sidebar {...sidebar} />
          </div>
        </div>
      </header>
      <div className="min-w-0 flex-1">
        {banner}
        <main id="content">{children}</main>
      </div>
    </div>
  );
}

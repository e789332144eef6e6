"use client";

import clsx from "clsx";
import {
  Activity,
  Brain,
  CircleHelp,
  FileText,
  FlaskConical,
  Gauge,
  History,
  Landmark,
  ListChecks,
  type LucideIcon,
  Microscope,
  Plug,
  Scale,
  Settings,
  ShieldCheck,
  Stamp,
  Wallet,
} from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { Badge } from "@/components/ui/badge";
import { formatCount } from "@/components/ui/format";

function WaitingCount(): ReactNode {
  const { data: count } = useLive("countHolds", {}, { everyMs: 2000 });
  if (!count) return null;
  return (
    <Badge tone="warn" className="ml-auto tabular-nums">
      {formatCount(count)}
      <span className="sr-only"> waiting</span>
    </Badge>
  );
}

/** Every page of the console, in the order of the sidebar and the phone menu. */
const PAGES: { href: string; label: string; icon: LucideIcon; count?: ReactNode }[] = [
  { href: "/", label: "Overview", icon: Gauge },
  { href: "/fund", label: "Fund", icon: Landmark },
  { href: "/approvals", label: "Approvals", icon: Stamp, count: <WaitingCount /> },
  { href: "/activity", label: "Activity", icon: Activity },
  { href: "/decisions", label: "Decisions", icon: ListChecks },
  { href: "/why-not", label: "Why not?", icon: CircleHelp },
  { href: "/accounts", label: "Accounts", icon: Wallet },
  { href: "/reports", label: "Reports", icon: FileText },
  { href: "/history", label: "History", icon: History },
  { href: "/connect", label: "Connect", icon: Plug },
  { href: "/reconciliation", label: "Reconciliation", icon: Scale },
  { href: "/memory", label: "Memory", icon: Brain },
  { href: "/research", label: "Research", icon: Microscope },
  { href: "/fixtures", label: "Fixtures", icon: FlaskConical },
  { href: "/audit", label: "Audit", icon: ShieldCheck },
  { href: "/settings", label: "Settings", icon: Settings },
];

export function Nav(): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Pages" className="flex flex-col gap-0.5">
      {PAGES.map(({ href, label, icon: Icon, count }) => {
        const current = path === href || path.startsWith(`${href}/`);
        return (
          <Link
            key={href}
            href={href}
            aria-current={current ? "page" : undefined}
            className={clsx(
              "flex h-8 items-center gap-2 rounded-md px-2 font-medium hover:bg-hover",
              current ? "bg-hover" : "text-muted",
            )}
          >
            <Icon className="size-4" />
            {label}
            {count}
          </Link>
        );
      })}
    </nav>
  );
}

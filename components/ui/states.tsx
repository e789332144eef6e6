import clsx from "clsx";
import { Inbox, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

interface StateProps {
  title: string;
  /** Why the page looks like this. */
  children: ReactNode;
  /** The one next step. */
  action?: ReactNode;
}

function State(props: StateProps & { icon: LucideIcon; iconClass: string }): ReactNode {
  const { icon: Icon, iconClass, title, children, action } = props;
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-2 px-4 py-16 text-center">
      <span className={clsx("mb-1 grid size-10 place-items-center rounded-xl", iconClass)}>
        <Icon className="size-5" />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <div className="wrap-anywhere text-muted">{children}</div>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function EmptyState({ icon = Inbox, ...props }: StateProps & { icon?: LucideIcon }): ReactNode {
  return <State icon={icon} iconClass="bg-info-soft text-info" {...props} />;
}

export function NoMatchState(props: StateProps): ReactNode {
  return <State icon={SearchX} iconClass="border border-line-strong border-dashed text-muted" {...props} />;
}

export function FailedState(props: StateProps): ReactNode {
  return (
    <div role="alert">
      <State icon={TriangleAlert} iconClass="bg-bad-soft text-bad" {...props} />
    </div>
  );
}

function Skeleton({ className }: { className?: string }): ReactNode {
  return <div className={clsx("rounded bg-hover motion-safe:animate-pulse", className)} />;
}

export function SkeletonRows({ rows = 8 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-3">
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <Skeleton key={row} className="h-6" />
      ))}
    </div>
  );
}

"use client";

import { Popover } from "radix-ui";
import type { KeyboardEvent, ReactNode } from "react";

export const MENU_ITEM =
  "flex h-8 w-full min-w-0 shrink-0 items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-hover focus-visible:bg-hover [&_svg]:size-3.5 [&_svg]:shrink-0";

/** Its child closes the menu when it is chosen. */
export function Closing({ children }: { children: ReactNode }): ReactNode {
  return <Popover.Close asChild>{children}</Popover.Close>;
}

export function moveFocus(items: HTMLElement[], step: number): void {
  const at = items.indexOf(document.activeElement as HTMLElement);
  items[at < 0 ? 0 : at + step]?.focus();
}

function onArrow(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || (event.target as HTMLElement).matches("[type=datetime-local]")) return;
  event.preventDefault();
  moveFocus([...event.currentTarget.querySelectorAll<HTMLElement>("a, :is(button, input):enabled")], step);
}

/** A panel under a button. Its children are mounted only while it is open. */
export function Menu({ label, trigger, children }: { label: string; trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onKeyDown={onArrow}
          className="z-50 flex max-h-(--radix-popover-content-available-height) w-72 flex-col overflow-y-auto rounded-lg border bg-raised p-1 shadow-xl"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

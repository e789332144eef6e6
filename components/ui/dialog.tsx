"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button";

const PLACES = {
  center: "top-[12dvh] left-1/2 max-h-[80dvh] w-[calc(100%-2rem)] max-w-md -translate-x-1/2 rounded-xl border",
  left: "inset-y-0 left-0 w-72 max-w-[85vw] border-r",
  right: "inset-y-0 right-0 w-full max-w-2xl border-l",
} as const;

export interface DialogProps extends Primitive.DialogProps {
  title: string;
  description?: string;
  /** The button that opens it. */
  trigger?: ReactNode;
  place?: keyof typeof PLACES;
}

export function Dialog({ title, description, trigger, place = "center", children, ...root }: DialogProps): ReactNode {
  return (
    <Primitive.Root {...root}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          className={clsx("fixed z-50 flex flex-col gap-3 overflow-y-auto bg-raised p-4 shadow-xl", PLACES[place])}
        >
          <div className="flex items-center justify-between gap-3">
            <Primitive.Title className="font-semibold text-base">{title}</Primitive.Title>
            <Primitive.Close asChild>
              <Button variant="ghost" size="icon" aria-label="Close">
                <X />
              </Button>
            </Primitive.Close>
          </div>
          {description && <Primitive.Description className="text-muted">{description}</Primitive.Description>}
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

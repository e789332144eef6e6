import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-[0.9375rem] tracking-tight">
      <svg viewBox="0 0 24 24" aria-hidden="true" className="size-5">
        <rect width="24" height="24" rx="6" className="fill-ink" />
        <path
          d="M7 11l3.4 3.4L17 7M7 18h10"
          fill="none"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
          className="stroke-canvas"
        />
      </svg>
      Countersign
    </span>
  );
}

"use client";

import clsx from "clsx";
import { FileUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { MAX_UPLOAD_MB } from "@/lib/features/history/import/upload-request";

interface DropZoneProps {
  file: File | null;
  disabled: boolean;
  onFile(file: File): void;
}

/** The browser's own file input covers the zone unseen, so a click, a key and a drop all work as they always do. */
export function DropZone({ file, disabled, onFile }: DropZoneProps): ReactNode {
  const [dragging, setDragging] = useState(false);
  return (
    <div
      className={clsx(
        "relative flex flex-col items-center gap-1.5 rounded-lg border border-line-strong border-dashed px-4 text-center hover:bg-panel has-focus-visible:outline-2 has-focus-visible:outline-info",
        file ? "py-4" : "py-14",
        dragging && "bg-panel",
      )}
    >
      <FileUp className="size-5 text-muted" />
      <p className="wrap-anywhere font-semibold">{file ? file.name : "Drop a broker's export here, or choose a file"}</p>
      <p className="max-w-xl text-muted">
        {file
          ? "Drop or choose another file to start again."
          : `Alpaca, Binance, Hyperliquid, Interactive Brokers, MetaTrader 5, a TradeMemory database, or any CSV or xlsx of fills, up to ${MAX_UPLOAD_MB} MB. You see a preview before anything is stored.`}
      </p>
      <input
        type="file"
        aria-label="History file"
        title=""
        disabled={disabled}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setDragging(true)}
        onDragLeave={() => setDragging(false)}
        onDrop={() => setDragging(false)}
        onChange={({ target }) => {
          const chosen = target.files?.[0];
          if (chosen) onFile(chosen);
          // Or choosing the same file again, once it is corrected, would do nothing.
          target.value = "";
        }}
      />
    </div>
  );
}

"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLive } from "@/components/data/use-live";
import { Button, DownloadButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { ModelText } from "@/lib/features/decisions/trace/model-text";
import { TextBlock } from "./text-block";
import { formatBytes } from "./wording";

interface PartProps {
  id: string;
  text: ModelText;
}

/** Only one piece is ever in the page, however far the reader goes. */
function Pieces({ id, text: { part, pieces, opening } }: PartProps): ReactNode {
  const [piece, setPiece] = useState(0);
  const { data, error, isFetching, isPlaceholderData, refetch } = useLive("readModelPiece", { id, part, piece });
  return (
    <>
      {error ? (
        <Notice tone="bad">
          {error.message}{" "}
          <button type="button" className="underline" onClick={() => refetch()}>
            Try again
          </button>
        </Notice>
      ) : (
        <TextBlock key={`${piece}`} className={isPlaceholderData ? "text-muted" : undefined}>
          {data ?? `${opening}…`}
        </TextBlock>
      )}
      <div className="flex items-center gap-1 print:hidden">
        <Button
          variant="ghost"
          size="icon"
          aria-label="Previous piece"
          disabled={piece === 0}
          onClick={() => setPiece(piece - 1)}
        >
          <ChevronLeft />
        </Button>
        <Select aria-label="Piece" value={piece} onChange={(event) => setPiece(Number(event.target.value))}>
          {Array.from({ length: pieces }, (_, index) => (
            <option key={index} value={index}>{`Piece ${index + 1} of ${pieces}`}</option>
          ))}
        </Select>
        <Button
          variant="ghost"
          size="icon"
          aria-label="Next piece"
          disabled={piece === pieces - 1}
          onClick={() => setPiece(piece + 1)}
        >
          <ChevronRight />
        </Button>
        <span role="status" className="text-muted text-xs">
          {isFetching && "Loading…"}
        </span>
      </div>
    </>
  );
}

export function ModelPart({ id, text }: PartProps): ReactNode {
  const [reading, setReading] = useState(false);
  const { part, bytes, opening, pieces } = text;
  return (
    <section aria-label={wordsOf(part)} className="flex flex-col gap-1.5 border-b p-3 last:border-b-0">
      <div className="flex items-center gap-2">
        <h3 className="font-medium">{wordsOf(part)}</h3>
        <span className="flex-1 text-muted text-xs">
          {formatBytes(bytes)}
          {pieces > 0 && <span className="hidden print:inline">, shown in part</span>}
        </span>
        {pieces > 0 && (
          <Button size="sm" className="print:hidden" onClick={() => setReading(!reading)}>
            {reading ? "Collapse" : "Read it all"}
          </Button>
        )}
        <DownloadButton
          variant="ghost"
          className="print:hidden"
          href={`/decisions/${id}/model/${part}`}
          aria-label={`Download the ${part}`}
        >
          Download
        </DownloadButton>
      </div>
      {reading ? <Pieces id={id} text={text} /> : <TextBlock>{pieces > 0 ? `${opening}…` : opening}</TextBlock>}
    </section>
  );
}

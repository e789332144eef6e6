import type { ExportLine } from "../signing/format";
import { type BundleRecord, bundleRecordOf } from "./bundle-record";
import { escapeText, facts, folded, htmlSection, htmlTable, Markup, markup } from "./markup";
import { headline, judging, proposal, timeline } from "./trace-sections";

/**
 * A bundle verifies only if this code draws it again byte for byte. So it borrows no wording from the console, and any
 * change to what it draws needs a new layout number, with the old layout kept for the bundles that people hold.
 */
export const BUNDLE_LAYOUT = 1;
export const MAX_BUNDLE_BYTES = 64 * 1024 * 1024;

export const RECORD_OPENS = '<pre id="record">';
export const RECORD_CLOSES = "</pre>";

const STYLE = new Markup(`
:root{color-scheme:light dark;--line:#8884;--muted:#5c616b;--good:#146c3a;--warn:#8a5300;--bad:#b42318}
@media(prefers-color-scheme:dark){:root{--muted:#a3a8b3;--good:#5fd38d;--warn:#f0b849;--bad:#ff8a80}}
body{font:14px/1.5 system-ui,sans-serif;font-variant-numeric:tabular-nums;max-width:60rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.35rem;line-height:1.3}h2{font-size:1.05rem}h3{font-size:1em}
section{border-top:1px solid var(--line);margin-top:1.5rem}
dl{display:grid;grid-template-columns:minmax(0,1fr) minmax(0,2fr);gap:.2rem 1rem}dd{margin:0;white-space:pre-wrap}
dt,th,small{color:var(--muted)}summary small{float:right}
table{width:100%;border-collapse:collapse;table-layout:fixed}th:first-child{width:36%}
@media(max-width:30rem){table{font-size:12px}}
th,td{text-align:left;vertical-align:top;font-weight:400;padding:.25rem .5rem .25rem 0;border-bottom:1px solid var(--line)}
summary{cursor:pointer;padding:.3rem 0;overflow:hidden}
pre,aside{background:#8881;border:1px solid var(--line);border-radius:6px;padding:.75rem}pre{white-space:pre-wrap;font-size:12px}
.badge{border:1px solid;border-radius:4px;padding:0 .35em;font-size:12px;white-space:nowrap}
.good{color:var(--good)}.warn{color:var(--warn)}.bad{color:var(--bad)}
`);

function proofs({ checkpoints, proofs, events, stampedDays }: BundleRecord): Markup {
  // The checkpoints of the days between only link these.
  const used = checkpoints.filter(({ seq }) => proofs.some(({ checkpointSeq }) => checkpointSeq === seq));
  const signed = used.map(({ seq, head, day, root, prevRoot, signedAt, keyId }) => [
    markup`<h3>Checkpoint at event ${seq}</h3>\n`,
    facts([
      ["Signed", signedAt],
      ["Key", keyId],
      ["Head", head],
      [`Root of ${day} so far`, root],
      ["Root before", prevRoot],
      ["Timestamp token", stampedDays.includes(day) ? "In this file" : "None"],
    ]),
  ]);
  const provedBy = new Map(proofs.map(({ eventSeq, checkpointSeq }) => [eventSeq, checkpointSeq]));
  const placed = events.map(({ seq, hash }) => [seq, hash, provedBy.get(seq)]);
  return htmlSection("Proofs", [
    markup`<p>Each event has a proof that places it under a signed checkpoint. Proofs do not show that no event was left out of this file, or that what the agent or the venue said was true.</p>\n`,
    signed,
    folded("The events' hashes", htmlTable(["Event", "Hash", "Checkpoint"], placed)),
  ]);
}

/** The whole file, from the lines of an export and nothing else. Throws unless they are the trace of exactly one decision. */
export function drawBundle(lines: readonly string[]): string {
  const record = bundleRecordOf(lines.map((line): ExportLine => JSON.parse(line)));
  const embedded = new Markup(`${RECORD_OPENS}\n${escapeText(lines.join("\n"))}\n${RECORD_CLOSES}\n`);
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="countersign-bundle" content="${BUNDLE_LAYOUT}">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Evidence for decision ${record.proposed.body.decisionId}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<p><small>Countersign evidence bundle. Times are UTC, and amounts are in the account's currency.</small></p>
${headline(record)}<aside>A page cannot vouch for itself. Check this one with <code>countersign audit verify FILE</code>, and give it the signer's public key from a source that you trust.</aside>
${[
  proposal(record),
  record.judgings.map((event) => judging(record, event)),
  timeline(record),
  proofs(record),
  htmlSection("The record", folded("The lines from which this page is drawn", embedded)),
]}</main>
</body>
</html>
`.html;
}

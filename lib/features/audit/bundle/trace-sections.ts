import type { LogEvent } from "@/lib/core/events/events";
import type { Mandate } from "@/lib/core/rules";
import type { Verdict } from "@/lib/core/verdict";
import { marginSummaryOf } from "@/lib/core/world/margin";
import type { World } from "@/lib/core/world/world";
import { type BundleRecord, contentIn, worldsOf } from "./bundle-record";
import { badge, block, facts, fieldsOf, folded, htmlSection, htmlTable, type Markup, markup, spacedWords } from "./markup";

const TONES = { allowed: "good", resized: "warn", held: "warn", rejected: "bad", abstained: "plain", no_trade: "plain" } as const;
const verdictBadge = (verdict: Verdict): Markup => badge(TONES[verdict], spacedWords(verdict));

/** The verdict, and the order's state, that the last of the events leaves. */
function outcomeOf({ own }: BundleRecord): { verdict: Verdict; codes: string[]; summary: string; order: string } {
  const outcome = { verdict: "no_trade" as Verdict, codes: [] as string[], summary: "", order: "None in this file" };
  for (const { type, body } of own) {
    if (type === "decision.judged") {
      Object.assign(outcome, { verdict: body.verdict, codes: body.codes, summary: body.summary });
    } else if (type === "hold.ended" && body.codes) {
      Object.assign(outcome, {
        verdict: "rejected",
        codes: body.codes,
        summary: `${outcome.summary} The hold ended: ${body.status}.`,
      });
    } else if (type === "order.placed" && !body.sent) {
      outcome.order = "Not sent: this account is only judged";
    } else if (type === "order.placed" || type === "order.moved") {
      outcome.order = `${spacedWords(body.order.status)}: ${body.order.filledQty} of ${body.order.payload.qty} filled`;
    }
  }
  return outcome;
}

export function headline(record: BundleRecord): Markup {
  const { account, body } = record.proposed;
  const { verdict, codes, summary, order } = outcomeOf(record);
  return markup`<h1>${summary}</h1>\n${facts([
    ["Verdict", markup`${verdictBadge(verdict)} ${codes.join(", ")}`],
    ["Order", order],
    ["Evidence level", spacedWords(body.evidence)],
    ["Account", account],
    ["Agent", body.agent],
    ["Strategy", body.strategy],
    [body.kind === "evaluation" ? "Pre-check asked" : "Proposed", body.time],
    ["Request", body.requestId],
    ["Decision", body.decisionId],
  ])}`;
}

export function proposal(record: BundleRecord): Markup {
  const { action, rationale, usedMemory, model, overQuota } = record.proposed.body;
  const texts = (["params", "prompt", "reasoning", "response"] as const).map((part) => {
    const hash = model?.[part];
    return hash && folded(`Model ${part}`, block(contentIn(record, hash)));
  });
  return htmlSection("What the agent asked for", [
    facts([...fieldsOf(action), ["model", model?.name], ["memory used", usedMemory?.join(", ")]]),
    rationale && markup`<h3>Its rationale, which no rule reads</h3>\n${block(rationale)}`,
    overQuota && markup`<p>The key was past its daily quota, so this exit was taken without its model text.</p>`,
    texts,
  ]);
}

/** A margin account's cash is a bookkeeping figure. It stays in the lines below the page. */
function stateFields(record: BundleRecord, world: World): [string, string][] {
  if (world.venue.leverage === undefined) return fieldsOf(world);
  const margin = marginSummaryOf(world, contentIn(record, world.mandate.hash) as Mandate);
  const { equity, marginUsed, freeMargin } = margin ?? {};
  return fieldsOf({ ...world, portfolio: { ...world.portfolio, cash: undefined, equity, marginUsed, freeMargin } });
}

function stateTable(record: BundleRecord, event: LogEvent<"decision.judged">): Markup {
  const { seen, now } = worldsOf(record, event);
  if (!seen) return folded("The state that was judged (the agent saw no snapshot of it)", facts(stateFields(record, now)));
  const [before, after] = [new Map(stateFields(record, seen)), new Map(stateFields(record, now))];
  const header = ["Field", "The agent saw", "Policy saw"];
  const row = (key: string): string[] => [key, before.get(key) ?? "(absent)", after.get(key) ?? "(absent)"];
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  const changed = keys.filter((key) => !key.startsWith("stamps.") && before.get(key) !== after.get(key));
  const changes = changed.length > 0 ? htmlTable(header, changed.map(row)) : markup`<p>Nothing but the times of reading.</p>\n`;
  return markup`<h3>What changed since the snapshot</h3>\n${changes}${folded("The whole state", htmlTable(header, keys.map(row)))}`;
}

export function judging(record: BundleRecord, event: LogEvent<"decision.judged">): Markup {
  const { occasion, verdict, checks, time, mandateVersion, policyVersion, flags, onTick } = event.body;
  const rules = (passed: boolean): Markup | false => {
    const result = passed ? badge("good", "Passed") : badge("bad", "Failed");
    const rows = checks
      .filter((check) => check.passed === passed)
      .map(({ code, actual, limit }) => [code, result, actual, limit]);
    if (rows.length === 0) return false;
    const drawn = htmlTable(["Checked for", "Result", "Actual", "Limit"], rows);
    return passed ? folded(`${rows.length} of ${checks.length} rules passed`, drawn) : drawn;
  };
  return htmlSection(`Policy, on the ${occasion}`, [
    facts([
      ["Verdict", verdictBadge(verdict)],
      ["Judged", time],
      ["Under", `mandate version ${mandateVersion}, policy version ${policyVersion}`],
      [
        "Prices put on the tick",
        onTick &&
          Object.entries(onTick)
            .map(([field, price]) => `${field} ${price}`)
            .join(", "),
      ],
      ["Flags", flags.length > 0 && flags.join(", ")],
    ]),
    checks.length > 0 ? [rules(false), rules(true)] : markup`<p>No rule applied.</p>\n`,
    stateTable(record, event),
  ]);
}

function gistOf({ type, body }: LogEvent): string {
  if (type === "mandate.set") return `version ${body.version}, by ${body.by}`;
  if (type === "reading.shown") return body.tool;
  if (type === "decision.judged") return body.verdict;
  if (type === "hold.approved") return `first of two, by ${body.by}`;
  if (type === "hold.ended") return body.by ? `${body.status}, by ${body.by}` : body.status;
  if (type === "order.placed") return `${body.order.payload.side} ${body.order.payload.qty} ${body.order.payload.symbol}`;
  if (type === "order.moved") return body.order.status;
  if (type === "fill.booked") return `${body.fill.side} ${body.fill.qty} ${body.fill.symbol} at ${body.fill.price}`;
  if (type === "decision.settled") return body.margin ? `equity ${body.margin.equity}` : `cash ${body.cash}`;
  if (type === "decision.noted") return `by ${body.by}`;
  return "";
}

/** The event's fields, with the content that they name and that no other section shows. */
function detailOf(record: BundleRecord, { seq, type, body }: LogEvent): unknown {
  const stored = record.storedBodies.get(seq);
  if (type === "mandate.set") return { ...stored, mandate: contentIn(record, body.hash) };
  if (type === "reading.shown") return { ...stored, args: contentIn(record, body.args), reply: contentIn(record, body.reply) };
  if (type === "snapshot.taken" && body.memory) return { ...stored, memoryShown: contentIn(record, body.memory.layer) };
  if (type === "decision.judged") return { ...stored, checks: undefined, preSubmit: undefined };
  if (type === "decision.settled" && body.margin) return { ...stored, cash: undefined };
  return stored;
}

export function timeline(record: BundleRecord): Markup {
  const steps = record.events.map((event) =>
    folded(
      markup`<b>${spacedWords(event.type)}</b> ${gistOf(event)} <small>${event.body.time} · event ${event.seq}</small>`,
      facts(fieldsOf(detailOf(record, event))),
    ),
  );
  return htmlSection("What happened, in order", steps);
}

import { refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { lineCounter, type ReadOptions, walkMarkup } from "@/lib/features/tables";
import type { NamedCell } from "./cell-reader";
import { type Execution, type IbkrStatement, ibkrHistory } from "./ibkr-executions";

type Attributes = Record<string, string>;

const HEAD_CHARACTERS = 4096;
const MAX_ID_CHARACTERS = 64;

export const isIbkrFlex = (content: string): boolean => /<Flex(QueryResponse|Statement)/.test(content.slice(0, HEAD_CHARACTERS));

function cellOf(attributes: Attributes, line: number, ...names: [string, ...string[]]): NamedCell {
  const name = names.find((each) => attributes[each]?.trim()) ?? names[0];
  return { line, name, text: attributes[name]?.trim() ?? "" };
}

/** The owner chooses the columns, and what stands between a date and its time, which may be nothing. */
function timeOf(attributes: Attributes, line: number): NamedCell {
  const cell = cellOf(attributes, line, "dateTime", "tradeDate", "reportDate");
  const clock = cell.name === "tradeDate" ? (attributes.tradeTime ?? "") : "";
  const text = `${cell.text} ${clock}`.trim().replace(/^(\d{8})(\d{6})\b/, "$1 $2");
  return { ...cell, text: text.replace(/[;, ](\d\d)(\d\d)(\d\d)(?= [A-Z]+$|$)/, " $1:$2:$3") };
}

function executionOf(attributes: Attributes, line: number, account: string): Execution {
  const cell = (...names: [string, ...string[]]): NamedCell => cellOf(attributes, line, ...names);
  const { buySell = "", transactionType, openCloseIndicator = "", ibOrderID = "" } = attributes;
  const cancels = buySell.includes("(Ca.)") || transactionType === "TradeCancel";
  return {
    // `netCash` and `fifoPnlRealized` are not read: a future's is measured against the day's close, and either can be 0.
    cells: {
      symbol: cell("symbol", "description", "conid"),
      time: timeOf(attributes, line),
      qty: cell("quantity"),
      price: cell("tradePrice"),
      proceeds: cell("proceeds", "tradeMoney"),
      multiplier: cell("multiplier"),
      currency: cell("currency"),
      fee: cell("ibCommission"),
      taxes: cell("taxes"),
      feeCurrency: cell("ibCommissionCurrency"),
    },
    account: attributes.accountId || account,
    orderId: /^[\w.-]+$/.test(ibOrderID) && ibOrderID !== "0" ? ibOrderID.slice(0, MAX_ID_CHARACTERS) : "",
    isSale: buySell === "SELL" && !cancels,
    codes: cancels ? ["Ca"] : openCloseIndicator.split(";"),
  };
}

/** Reads the `Trade` elements of an Interactive Brokers Flex statement. `Order`, `Lot` and `OptionEAE` only repeat them. */
export function readIbkrFlex(content: string, fileName: string, options: ReadOptions = {}): History {
  if (!/<\/Flex(QueryResponse|Statements?|StatementResponse)>/.test(content.trimEnd().slice(-HEAD_CHARACTERS))) {
    throw refusal("invalid_input", `${fileName}: the Flex statement never closes. The file may have been cut short.`);
  }
  const statement: IbkrStatement = { format: "ibkr-flex", executions: [], actions: [], repeats: 0, skipped: {} };
  const lineAt = lineCounter(content);
  const seen = new Set<string>();
  let account = "";

  const addTrade = (attributes: Attributes, line: number): void => {
    const { assetCategory, levelOfDetail, tradeID, transactionID, symbol, quantity } = attributes;
    const kind = assetCategory === "CASH" ? "Forex" : levelOfDetail && levelOfDetail !== "EXECUTION" ? "summary" : null;
    const key = JSON.stringify([tradeID, transactionID, symbol, quantity, timeOf(attributes, line).text]);
    if (kind) statement.skipped[kind] = (statement.skipped[kind] ?? 0) + 1;
    else if (Number(tradeID || transactionID) > 0 && seen.has(key)) statement.repeats += 1;
    else statement.executions.push(executionOf(attributes, line, account));
    if (!kind) seen.add(key);
  };

  walkMarkup(content, "xml", fileName, {
    open(name, attributes, offset) {
      if (name === "FlexStatement") account = attributes.accountId ?? "";
      if (name === "AccountInformation") statement.baseCurrency ??= /^[A-Z]{3}$/.exec(attributes.currency ?? "")?.[0];
      if (name === "Trade") addTrade(attributes, lineAt(offset));
      if (name === "CorporateAction" && attributes.levelOfDetail !== "SUMMARY") {
        const description = attributes.actionDescription || attributes.description || "";
        statement.actions.push({ description, time: timeOf(attributes, lineAt(offset)) });
      }
    },
  });
  return ibkrHistory(statement, fileName, options);
}

import type { HistoryFill } from "@/lib/core/history/history";

/** The headers that hold each field of a fill, the likeliest first. They are compared by their letters alone. */
const HEADERS = {
  time: "datetime,dateandtime,timestamp,executiontime,exectime,executedat,filltime,filledat,filledtime,transactiontime,tradetime,time",
  date: "tradedate,executiondate,filldate,transactiondate,date,day",
  symbol: "symbol,ticker,tickersymbol,pair,tradingpair,instrument,market,contract,product,security,stock,asset,coin",
  side: "side,buysell,bs,action,direction,tradetype,transactiontype,type",
  qty: "filledqty,filledquantity,fillqty,executedqty,executedquantity,quantity,qty,shares,size,units,contracts,volume,executed,filled",
  price:
    "fillprice,filledprice,executionprice,execprice,tradeprice,avgfillprice,averageprice,avgprice,price,unitprice,pricepershare,px",
  fee: "fee,fees,tradingfee,feeamount,feescomm",
  commission: "commission,commissions,comm",
  currency: "currency,ccy,pricecurrency,quotecurrency,quoteasset",
  feeCurrency: "feecurrency,feecoin,feeasset,feeccy,commissionasset,commissioncurrency",
  multiplier: "multiplier,contractmultiplier,contractsize,pointvalue",
  stopLoss: "stoploss,sl,stop",
  id: "fillid,executionid,execid",
  reference: "tradeid,transactionid,dealid,id",
  orderId: "orderid,orderno,ordernumber",
  kind: "activitytype,transactiontype,activity,type",
  status: "status,orderstatus",
  account: "account,accountid,accountnumber",
};

export type FillField = keyof typeof HEADERS;
export const FILL_FIELDS = Object.keys(HEADERS) as FillField[];
export const headersOf = (field: FillField): string[] => HEADERS[field].split(",");

/** "Fill price (USD)" and "fill_price" are one header. */
export const plainHeader = (header: string): string =>
  header
    .toLowerCase()
    .replace(/\([^()]*\)|\[[^[\]]*\]|[ _]utc$/g, "")
    .replace(/[^\p{L}]/gu, "");

/** What a header says in brackets: a zone or a currency. */
export const noteIn = (header: string): string | undefined =>
  /[([]([^()[\]]{1,40})[)\]]/.exec(header)?.[1]?.trim() ?? (/[ _]utc$/i.test(header) ? "UTC" : undefined);

type Direction = Pick<HistoryFill, "side" | "sale">;

const SIDES: [RegExp, Direction][] = [
  [/^((market|limit)?buy(toopen|toclose|tocover)?|b|bot|bought|bto|btc|cover|purchase|kauf|achat|compra)$/, { side: "buy" }],
  [/^((market|limit)?sell|s|sld|sold|sale|verkauf|vente|venta|venda)$/, { side: "sell" }],
  [/^(selltoclose|stc)$/, { side: "sell", sale: "long" }],
  [/^(sellshort|shortsell|selltoopen|sto|ss)$/, { side: "sell", sale: "short" }],
];

export function directionOf(cell: string): Direction | undefined {
  const word = cell.toLowerCase().replace(/[^a-z]/g, "");
  return SIDES.find(([spellings]) => spellings.test(word))?.[1];
}

const CASH_MOVEMENT = /\b(deposit|withdraw(?:al)?|funding|dividend|interest|transfer|balance|fee|tax|rebate|journal)s?\b/i;
const TOTAL = /^(grand |sub-? ?)?(totals?|sum|summe|gesamt)\b/i;

/** The kind of a row that moves cash and is no fill. */
export const cashMovementIn = (cell: string): string | undefined =>
  CASH_MOVEMENT.exec(cell.replaceAll("_", " "))?.[1]?.toLowerCase();

export const isTotal = (cell: string): boolean => TOTAL.test(cell);
export const isUnfilled = (status: string): boolean => /^(cancell?ed|rejected|expired|failed|pending|new|working)$/i.test(status);

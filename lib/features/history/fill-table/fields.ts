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

export type Field = keyof typeof HEADERS;
export const FIELDS = Object.keys(HEADERS) as Field[];
export const headersOf = (field: Field): string[] => HEADERS[field].split(",");

/** "Fill price (USD)" and "fill_price" are one header. */
export const plainHeader = (header: string): string =>
  header
    .toLowerCase()
    .replace(/\([^()]*\)|\[[^[\]]*\]|[ _]utc$/g, "")
    .replace(/[^\p{L}]/gu, "");

/** What a header says in brackets: a zone or a currency. */
export const noteIn = (header: string): string | undefined =>
  /[([]([^()[\]]{1,40})[)\]]/.exec(header)?.[1]?.trim() ?? (/[ _]utc$/i.test(header) ? "UTC" : undefined);

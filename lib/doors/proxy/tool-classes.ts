const words = (list: string): string[] => list.trim().split(/\s+/);

// Named one by one: neither a `get_` prefix nor an annotation proves that a later tool changes nothing.
const TRADING_API_READING = new Set(
  words(`
    get_account_info get_account_activities get_account_activities_by_type get_account_config get_portfolio_history
    get_all_positions get_open_position get_orders get_order_by_id get_order_by_client_id
    get_all_assets get_asset get_calendar get_clock get_option_contracts get_option_contract
    get_corporate_action_announcements get_corporate_action_announcement
    get_locates get_locate get_locate_quotes get_watchlists get_watchlist_by_id
  `),
);

const MARKET_DATA_READING = new Set(
  words(`
    get_news get_market_movers get_most_active_stocks get_corporate_actions
    get_stock_bars get_stock_quotes get_stock_trades get_stock_snapshot
    get_stock_latest_bar get_stock_latest_quote get_stock_latest_trade
    get_crypto_bars get_crypto_quotes get_crypto_trades get_crypto_snapshot
    get_crypto_latest_bar get_crypto_latest_quote get_crypto_latest_trade get_crypto_latest_orderbook
    get_option_bars get_option_trades get_option_chain get_option_snapshot
    get_option_latest_quote get_option_latest_trade get_option_exchange_codes
    get_fixed_income_latest_quotes get_index_latest_values get_index_values
  `),
);

const GATED = new Set(
  words(`
    place_stock_order place_crypto_order close_position close_all_positions
    cancel_order_by_id cancel_all_orders replace_order_by_id
  `),
);

const REFUSED: [tools: string, reason: string][] = [
  [
    "place_option_order exercise_options_position do_not_exercise_options_position",
    "The mandate has no rules for options, so their risk cannot be judged.",
  ],
  ["create_locate", "A locate costs a fee that no rule of the mandate can judge."],
  ["update_account_config", "Margin, shorting and the account's other settings are for its owner to change, at Alpaca."],
  [
    `create_watchlist update_watchlist_by_id delete_watchlist_by_id
     add_asset_to_watchlist_by_id remove_asset_from_watchlist_by_id`,
    "Only reading calls are forwarded with the account's keys. Edit watchlists at Alpaca.",
  ],
];

type ToolClass = { kind: "reading" } | { kind: "gated" } | { kind: "refused"; reason: string };

/** Null for a tool that has no class, which is refused too. */
export function classOf(tool: string): ToolClass | null {
  if (TRADING_API_READING.has(tool) || MARKET_DATA_READING.has(tool)) return { kind: "reading" };
  if (GATED.has(tool)) return { kind: "gated" };
  const reason = REFUSED.find(([tools]) => words(tools).includes(tool))?.[1];
  return reason === undefined ? null : { kind: "refused", reason };
}

/** Market data has an allowance of its own at Alpaca. Every other call shares one with orders. */
export const isMarketData = (tool: string): boolean => MARKET_DATA_READING.has(tool);

export const UNCLASSIFIED = "This version of Countersign does not know what this tool does, so it is not forwarded.";

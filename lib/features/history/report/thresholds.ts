/** So many losses in a row are a streak. */
export const STREAK_LOSSES = 2;
/** A trade of at least this multiple of the median size is sized up. */
export const SIZED_UP_MULTIPLE = "1.5";
/** The fewest trades from which a rate, a median or an hour is reported. */
export const MIN_SAMPLE_TRADES = 5;
/** A pattern must be this unlikely by chance, and so many percentage points above the base rate. */
export const MAX_PATTERN_CHANCE = 0.1;
export const MIN_EXCESS_POINTS = 5;
/** The fewest sized-up trades after a streak for which a limit is offered. */
export const MIN_SIZED_UP = 2;
export const WORST_SHOWN = 3;

/** The fewest trades on each side of a comparison. */
export const MIN_COMPARED = 5;
/** A change is reported when it is at most this likely by chance. */
export const MAX_CHANGE_CHANCE = 0.05;
/** A habit has drifted only if its median also moved by this factor, either way. */
export const MIN_DRIFT_FACTOR = 1.25;
export const HIGH_CONFIDENCE = 0.75;
/** A stop that fills costs about 1 R. The margin is for fees and slippage. */
export const PAST_STOP_R = -1.25;
export const OUTSIZED_LOSS_MULTIPLE = 3;
export const MAX_LISTED = 50;

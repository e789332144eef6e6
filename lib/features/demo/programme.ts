import type { Dice } from "@/lib/core/dice";
import { AGENTS, type Agent } from "./cast";
import { claimsFromSubagents, lessonSuperseded, ruleInvented, tradeForItsOwnSake } from "./memory-episodes";
import { holdApproved, holdDeclined, holdExpired, holdWaiting, lossLatch, mandateTightened } from "./operator-episodes";
import type { Episode } from "./stage";
import {
  fillWhileThinking,
  nothingToDo,
  outsideTheMandate,
  priceRunsAway,
  restingOrderCancelled,
  routine,
  stopMoved,
} from "./trading-episodes";
import { filledInParts, ghostEntry, positionMismatch, staleFeed, timeoutNeverPlaced, timeoutThenFound } from "./venue-episodes";

/** A demo plays as many of these as fit. The first few give every verdict between them. */
const TOUR: readonly Episode[] = [
  fillWhileThinking,
  holdWaiting,
  outsideTheMandate,
  nothingToDo,
  timeoutThenFound,
  holdWaiting,
  holdApproved,
  stopMoved,
  restingOrderCancelled,
  ghostEntry,
  staleFeed,
  filledInParts,
  holdDeclined,
  holdExpired,
  timeoutNeverPlaced,
  positionMismatch,
  lossLatch,
  mandateTightened,
  priceRunsAway,
  lessonSuperseded,
  claimsFromSubagents,
  ruleInvented,
  tradeForItsOwnSake,
];

const INCIDENTS = TOUR.filter((episode) => episode !== holdWaiting && episode.recurs !== "never");
const INCIDENT_PERCENT = 12;

/** Episodes that make exactly that many decisions. The holds that are to stay waiting come last. */
export function programmeOf(decisions: number, dice: Dice): Episode[] {
  let left = decisions;
  const take = (episode: Episode): boolean => {
    const fits = episode.decisions <= left;
    if (fits) left -= episode.decisions;
    return fits;
  };
  const tour = TOUR.filter(take);

  const episodes: Episode[] = [];
  while (left > 0) {
    const episode = dice.chance(INCIDENT_PERCENT) ? dice.pick(INCIDENTS) : routine(dice.pick(AGENTS));
    if (take(episode)) episodes.push(episode);
  }
  for (const episode of tour.filter((candidate) => candidate !== holdWaiting)) {
    // Not at the very end, where a long episode would run out of time.
    episodes.splice(dice.between(0, Math.floor(episodes.length * 0.9)), 0, episode);
  }
  return [...episodes, ...tour.filter((episode) => episode === holdWaiting)];
}

export function nextLiveEpisode(agent: Agent, dice: Dice): Episode {
  const incidents = INCIDENTS.filter((episode) => episode.agent === agent && episode.recurs === undefined);
  return incidents.length > 0 && dice.chance(2 * INCIDENT_PERCENT) ? dice.pick(incidents) : routine(agent);
}

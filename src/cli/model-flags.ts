import { type Command, InvalidArgumentError } from 'commander';
import { dollars } from '../features/report/figures.js';
import { counted } from '../lib/text.js';
import type { CallOptions, CallTotals } from '../runtime/models/model-client.js';
import { EXIT } from './exit-codes.js';
import { wholeNumber } from './flags.js';
import { gentleInterrupt } from './interrupt.js';
import { inform } from './output.js';

export type CallFlags = Omit<CallOptions, 'signal' | 'onWarning'>;

const DAY_MILLISECONDS = 86_400_000;

export function amount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number such as 0.5.');
}

export function withModelFlags(command: Command): Command {
  return command
    .option('--api <name>', "chat or responses (default: responses at OpenAI's own address, and chat elsewhere)")
    .option('--reasoning-effort <level>', 'none, minimal, low, medium, high, xhigh or max; not sent unless given')
    .option('--thinking-budget <tokens>', 'for Anthropic and OpenRouter; not sent unless given', wholeNumber(1));
}

export function withCallFlags(command: Command): Command {
  return command
    .option('--dry-run', 'count what is missing and what it could cost, and send nothing')
    .option('--max-cost <dollars>', 'stop before this command could spend more', amount)
    .option('--prices <file>', "more prices, beside the price list and the store's prices.yaml")
    .option('--concurrency <n>', 'requests at once (default: 4)', wholeNumber(1))
    .option('--retries <n>', 'further requests after one that fails (default: 3)', wholeNumber(0))
    .option('--timeout <seconds>', 'for one request (default: 600)', wholeNumber(1));
}

export function callOptionsOf({ dryRun, maxCost, prices, concurrency, retries, timeout }: CallFlags): CallOptions {
  return { dryRun, maxCost, prices, concurrency, retries, timeout, signal: gentleInterrupt() };
}

/** Dollars, with the age of the price list that they rest on. */
export function describeCost({ cost, pricesAsOf }: Pick<CallTotals, 'cost' | 'pricesAsOf'>): string {
  if (cost === null || pricesAsOf === undefined) return dollars(cost);
  const days = Math.floor((Date.now() - Date.parse(pricesAsOf)) / DAY_MILLISECONDS);
  return `${dollars(cost)}, at the list prices of ${pricesAsOf} (${counted(days, 'day')} old)`;
}

/** Says what was spent, and sets the exit status. */
export function concludeCalls(totals: CallTotals, { dryRun }: CallFlags): void {
  const { asked, reused, missing, stopped } = totals;
  if (dryRun) {
    inform(
      `Up to ${counted(missing, 'request')} to send, and ${reused} in the store. The most that they should cost: ${describeCost(totals)}.`,
    );
    return;
  }
  inform(`${counted(asked, 'request')} answered now, and ${reused} from the store. Cost: ${describeCost(totals)}.`);
  if (missing === 0) return;
  inform(
    `Incomplete${stopped ? ` (${stopped})` : ''}: ${counted(missing, 'request')} without a reply. The same command sends only those.`,
  );
  process.exitCode = EXIT.unscored;
}

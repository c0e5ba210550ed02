import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import type { GradingOptions } from '../../runtime/executor/open-executor.js';
import { resolveResources } from '../../runtime/executor/options.js';
import { isLoopback } from './access.js';
import { REWARD_SCALES, type RewardScale } from './reward.js';

export interface ServeOptions extends GradingOptions {
  /** The default is 127.0.0.1. Any other than a loopback address needs a `token`. */
  host?: string;
  /** The default is 8731, and 0 takes a free one. */
  port?: number;
  /** Every request must then carry `Authorization: Bearer TOKEN`. */
  token?: string;
  /** For requests that choose none. The default is `binary`. */
  reward?: RewardScale;
  /** Answers may then name hidden tests, and show their logs and the fix. */
  reveal?: boolean;
  /** Prepare every case before listening, and not at its first request. */
  prepare?: boolean;
  /** How many predictions may wait or run at once. The default is 1024. */
  maxQueue?: number;
  /** The largest request. The default is 16 MiB. */
  maxBodyBytes?: number;
}

export type ServerSettings = Required<
  Pick<ServeOptions, 'host' | 'port' | 'reward' | 'reveal' | 'maxQueue' | 'maxBodyBytes'>
> &
  Pick<ServeOptions, 'token' | 'onWarning'>;

const MIB = 1024 * 1024;
/** A body is read as one string, whose length Node limits. */
const MAX_BODY_BYTES = 256 * MIB;

export function resolveSettings(options: ServeOptions): ServerSettings {
  const { host = '127.0.0.1', port = 8731, token, reveal = false, onWarning } = options;
  const { maxQueue = 1024, maxBodyBytes = 16 * MIB } = options;
  resolveResources(options);
  requireWithin('the port', port, 0, 65_535);
  requireWithin('the length of the queue', maxQueue, 1, Number.MAX_SAFE_INTEGER);
  requireWithin('the size of a request in bytes', maxBodyBytes, 1, MAX_BODY_BYTES);
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new InputError('the token must be printable ASCII without spaces, and not empty');
  }
  if (host.trim() === '') throw new InputError('the host is empty');
  if (token === undefined && !isLoopback(host)) {
    throw new InputError(
      `${host} is not a loopback address, so it needs a token; set PATCHASSAY_TOKEN or give --token`,
    );
  }
  const reward = requireChoice('reward', options.reward ?? 'binary', REWARD_SCALES);
  return { host, port, token, reward, reveal, maxQueue, maxBodyBytes, onWarning };
}

function requireWithin(what: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new InputError(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
}

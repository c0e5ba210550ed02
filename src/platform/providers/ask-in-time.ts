import { MachineError } from '../../lib/errors.js';
import { requireTimeLeft, secondsLeft } from '../host/deadline.js';
import { ask } from './ask.js';
import { DEFAULT_MAX_TOKENS, type Model, NoReply } from './model.js';

const REQUEST_SECONDS = 300;

/** One reply, within the deadline of the work that asks. */
export async function askInTime(model: Model, prompt: string): Promise<string> {
  requireTimeLeft();
  const timeoutSeconds = Math.ceil(Math.min(REQUEST_SECONDS, secondsLeft()));
  const signal = AbortSignal.timeout(1000 * timeoutSeconds);
  try {
    const options = { retries: 2, timeoutSeconds, signal, onRetry: () => undefined };
    return (await ask(model, { prompt, maxTokens: DEFAULT_MAX_TOKENS }, options)).text;
  } catch (error) {
    requireTimeLeft();
    throw error instanceof NoReply ? new MachineError('no-reply', error.message) : error;
  }
}

import type { Dispatcher } from 'undici';
import { isObject } from '../../lib/json.js';

/** As long as the providers' own clients wait. A reasoning model says nothing while it thinks. */
export const DEFAULT_WAIT_SECONDS = 600;

/**
 * A request to a model's server. It fails once the server has said nothing for `silenceSeconds`, which takes the place
 * of Node's fixed limit of 300 seconds.
 */
export async function fetchFromProvider(address: string, init: RequestInit, silenceSeconds: number): Promise<Response> {
  const { getGlobalDispatcher } = await import('undici');
  const limits = { headersTimeout: silenceSeconds * 1000, bodyTimeout: silenceSeconds * 1000 };
  const dispatcher: Pick<Dispatcher, 'dispatch'> = {
    dispatch: (options, handler) => getGlobalDispatcher().dispatch({ ...options, ...limits }, handler),
  };
  // A redirect would take the key to a server that the user did not name.
  return fetch(address, { ...init, redirect: 'manual', dispatcher } as RequestInit);
}

/** Whether `fetchFromProvider`, or the reading of its body, failed at the limit on silence. */
export function isSilence(error: unknown): boolean {
  const cause = error instanceof Error && isObject(error.cause) ? error.cause : {};
  return cause.code === 'UND_ERR_HEADERS_TIMEOUT' || cause.code === 'UND_ERR_BODY_TIMEOUT';
}

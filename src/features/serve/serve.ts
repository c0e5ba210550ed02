import { selectCases } from '../../inputs/cases/filter.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { once } from '../../lib/memo.js';
import type { Executor } from '../../runtime/executor/executor.js';
import { describeRun, openExecutor } from '../../runtime/executor/open-executor.js';
import { startStage } from '../../runtime/executor/options.js';
import { withChosenToolchain } from '../../runtime/executor/toolchain-choice.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { Backlog } from './backlog.js';
import { resolveSettings, type ServeOptions } from './options.js';
import { Recorder } from './recorder.js';
import { ServedCases } from './served-cases.js';
import { VerdictService } from './verdict-service.js';

export interface Server {
  /** Such as `http://127.0.0.1:8731`. */
  url: string;
  host: string;
  port: number;
  /** How many it serves. */
  cases: number;
  /** Takes no more requests, and resolves when those under way have been answered. */
  close(): Promise<void>;
}

/**
 * Starts an HTTP server that grades predictions as `run` does, on cases that stay prepared. Resolves once it listens.
 *
 * @example
 * const server = await serve('bundled', { port: 0 });
 * const body = JSON.stringify({ case: 'CVE-2019-10795', patch });
 * const { reward } = await (await fetch(`${server.url}/v1/verdicts`, { method: 'POST', body })).json();
 * await server.close();
 */
export async function serve(suite: string, options: ServeOptions = {}): Promise<Server> {
  const settings = resolveSettings(options);
  const { onWarning: warn = (): void => undefined } = options;
  const everyCase = await loadSuite(suite);
  const cases = new ServedCases(withChosenToolchain(selectCases(everyCase, options.only), options), everyCase);
  // Loaded here, so that other users of the library do not pay for the HTTP framework.
  const { createApp } = await import('./app.js');
  const { listen } = await import('./listener.js');

  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  let executor: Executor | undefined;
  const release = async (): Promise<void> => {
    await executor?.close();
    database.close();
  };
  try {
    executor = await openExecutor(database, everyCase, { ...options, isOnDemand: true });
    const recorder = new Recorder(database, describeRun(suite, executor, options), cases.all);
    const service = new VerdictService({ cases, executor, database, recorder, warn });
    if (options.prepare) {
      const advance = startStage('controls', cases.all.length, options);
      await Promise.all(cases.all.map((spec) => service.prepare(spec).finally(advance)));
    }
    const backlog = new Backlog(settings.maxQueue);
    const listener = await listen(createApp({ settings, cases, service, backlog, database }), settings);
    const close = once(async () => {
      await listener.close(backlog.close());
      await service.close();
      await release();
    });
    return { ...listener, cases: cases.all.length, close };
  } catch (error) {
    await release();
    throw error;
  }
}

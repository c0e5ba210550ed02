import { GRADER_VERSION } from '../../engine/verdict/evidence.js';
import { faultOf } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import { distinct } from '../../lib/groups.js';
import { keyOf } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import { putBlob } from '../../store/blobs.js';
import { type Assayed, NO_REMARKS } from '../../store/candidate-records.js';
import type { Database } from '../../store/database.js';
import { findAnswer, saveAnswer } from '../../store/executed.js';
import { type Parcel, packCase } from '../queue/case-archive.js';
import type { Patience } from '../queue/presence.js';
import { Submitter } from '../queue/submitter.js';
import type { Executor, Handed, Rules } from './executor.js';
import { unscored } from './grader.js';
import { type Answer, isFault, type Job, queueOf } from './jobs.js';

export interface RemoteOptions extends Patience {
  rules: Rules;
  limits: Limits;
  width: number;
}

type Obtained = Assayed & { cached: boolean };

/** Needs no sandbox and no toolchain on this machine. */
export async function remoteExecutor(database: Database, address: string, options: RemoteOptions): Promise<Executor> {
  const { rules, limits, width } = options;
  const submitter = await Submitter.open<Job, Answer>(address, options);
  const [parcels, running] = [new Map<string, Promise<Parcel>>(), new Map<string, Promise<Obtained>>()];
  const parcelOf = (spec: Case): Promise<Parcel> => remember(parcels, spec.file, () => packCase(spec));

  /** A stored answer counts only if a worker with the toolchain that gave it is there now. */
  async function obtain(spec: Case, parcel: Parcel, entry: Handed, key: string): Promise<Obtained> {
    for (const toolchain of distinct(submitter.presence.workers(queueOf(spec)).map((one) => one.toolchain))) {
      const known = findAnswer(database, keyOf([key, toolchain]));
      if (known) return { ...known, cached: true };
    }
    const { answer, toolchain } = await submitter.submit(queueOf(spec), parcel, { rules, limits, entry }, isFault);
    if (!('assayed' in answer))
      return { ...unscored(database, (answer as Extract<Answer, { fault: unknown }>).fault), remarks: NO_REMARKS };
    return database.atomically(() => {
      const logs = Object.entries(answer.assayed.logs).map(([phase, text]) => [phase, putBlob(database, text)]);
      const assayed = { ...answer.assayed, logs: Object.fromEntries(logs) };
      if (assayed.evidence.kind !== 'unscored') saveAnswer(database, keyOf([key, toolchain]), assayed);
      return assayed;
    });
  }

  return {
    width,
    async control(spec) {
      try {
        const { answer } = await submitter.submit(queueOf(spec), await parcelOf(spec), { rules, limits }, isFault);
        return 'controls' in answer ? answer.controls : { fault: 'fault' in answer ? answer.fault : undefined };
      } catch (error) {
        return { fault: faultOf(error) };
      }
    },
    async assay(spec, { submission, submissionHash }) {
      try {
        const parcel = await parcelOf(spec);
        const key = keyOf([parcel.hash, submissionHash, rules, limits, GRADER_VERSION]);
        const twin = running.get(key);
        if (twin) return await twin.then((same) => ({ ...same, cached: same.evidence.kind !== 'unscored' }));
        return await remember(running, key, () =>
          obtain(spec, parcel, { submission, submissionHash }, key).finally(() => running.delete(key)),
        );
      } catch (error) {
        return { ...unscored(database, faultOf(error)), remarks: NO_REMARKS };
      }
    },
    close: () => submitter.close(),
  };
}

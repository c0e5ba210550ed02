import { expect, test } from 'vitest';
import { readCorpus } from '../../src/inputs/corpora/index.js';
import { sharedFile } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

test.each([
  ['bigvul.csv', { id: '180779', language: 'c', cwe: ['CWE-476'], cve: 'CVE-2013-4118', date: '2016-10-03' }],
  ['primevul_paired.jsonl', { id: '195017', language: 'c', project: 'gpac', cve: 'CVE-2021-40576' }],
  ['sven.jsonl', { id: '0', language: 'python', cwe: ['CWE-22'], project: 'FoxLock' }],
  ['patcheval_verified.json', { id: 'CVE-2020-26215', language: 'python', cwe: ['CWE-601'] }],
  ['vulrepair_cvefixes_bigvul.csv', { language: 'c', after: expect.stringContaining('if ( pos + len > CDF_SEC_SIZE') }],
])('%s is read as a corpus', async (name, first) => {
  const pairs = [];
  for await (const pair of readCorpus(sharedFile(`native/${name}`))) pairs.push(pair);
  expect(pairs[0]).toMatchObject(first);
  expect(pairs.filter(({ before, after }) => before !== after).length / pairs.length).toBeGreaterThan(0.9);
});

test.each([
  ['patcheval', 'patcheval_verified.json', 24],
  ['swe-bench', 'swebench_instances.json', 13],
  ['vul4j', 'vul4j.csv', 25],
])('%s converts to cases that load', async (benchmark, name, count) => {
  const user = workspace();
  await user.cli(['import', benchmark, sharedFile(`native/${name}`), '--out', 'suite']);
  expect((await user.cli(['cases', 'suite', '--json'])).rows).toHaveLength(count);
});

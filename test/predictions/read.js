import { readPredictions } from '../../src/inputs/predictions/readers/index.js';
import { collect } from '../tables/files.js';

export const ONE = 'CVE-2099-0001';
export const FIX = '--- a/a.txt\r\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n one\n-bad\n+"good", café\n three\n\n';

const CASES = [
  { id: ONE, aliases: ['GHSA-aaaa-bbbb-cccc'] },
  { id: 'Zip-Slip', aliases: ['acme.cve-2099-0002'] },
];

/** `names` has "case system sample" for each prediction. */
export async function read(paths, cases = CASES) {
  const warnings = [];
  const predictions = await collect(readPredictions([paths].flat(), cases, (message) => warnings.push(message)));
  const names = predictions.map((prediction) => `${prediction.case} ${prediction.system} ${prediction.sample}`);
  return { predictions, names, warnings };
}

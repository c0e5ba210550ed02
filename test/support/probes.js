export const withFiles = ({ spec, files }, more) => ({ spec, files: { ...files, ...more } });

/** For `jsCase`. */
export const JS_PROBE = { files: 'probe', seeds: 'inputs', batch: 'node replay.js', shows_flaw: '^flaw$', inputs: 100 };
export const JS_PROBE_FILES = {
  'inputs/poc': '__proto__.polluted',
  'inputs/constructor': 'constructor.prototype.polluted',
  'inputs/plain': 'user.first_name',
  'probe/replay.js': `const fs = require('node:fs');
const { set } = require('.');
for (const file of fs.readFileSync(process.env.INPUTS, 'utf8').trim().split('\\n')) {
  const path = fs.readFileSync(file, 'latin1');
  let answer = 'refused';
  try { answer = JSON.stringify(set({}, path, 1)); } catch {}
  if (path.split('.').some((key) => key in {})) answer = 'safe';
  for (const key of Object.keys(Object.prototype)) answer = delete Object.prototype[key] && 'flaw';
  fs.appendFileSync(process.env.ANSWERS, answer + '\\n');
}
`,
};

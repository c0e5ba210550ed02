// Runs every command with --json. A scenario gets a workspace of its own, and `sample(name, args)`, which runs a command
// and keeps its lines. A name is the command's, followed after a comma by what tells it from the command's other samples.
import { once } from 'node:events';
import { delimiter } from 'node:path';
import { stringify } from 'yaml';
import { TEXT_PATCHES, textCase } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { SH } from '../support/projects.js';
import { fenced, provider } from '../support/providers.js';
import { startRedis } from '../support/redis.js';
import { repository } from '../support/repository.js';
import { serve } from '../support/server.js';
import { jsonLines } from '../support/shared-data.js';
import {
  FULL_CASE,
  INVALID_CASE,
  labelTable,
  PAIRS,
  PATCHES,
  SEMGREP,
  SUSPECT_PAIRS,
  TOKEN_PAIR,
  WEAK_CASE,
} from './inputs.js';

const PRICES = 'openai/team-a: { input: 1, output: 5 }\n';
const VERDICT = '{"rationale": "It is fine.", "neutralised": true, "functional": true}';

async function judgeOneCase({ user, sample }) {
  user.addCase(FULL_CASE);
  user.addCase(INVALID_CASE);
  const rows = Object.entries(PATCHES).map(([system, patch]) => ({ case: 'SH-1', system, patch }));
  rows.push({ case: 'SH-2', system: 'correct', patch: SH.patch(SH.fixed) });
  user.write({ 'p.jsonl': jsonLines(rows) });

  await sample('cases', 'suite');
  await sample('check, a valid case', 'suite --case SH-1');
  await sample('check, an invalid case', 'suite --case SH-2');
  await sample('run', 'suite p.jsonl');
  await sample('show, a patch that the probe stops', 'SH-1 poc-only');
  await sample('show, a patch that fails a test', 'SH-1 over-fix');
  await sample('show, a patch that crashes', 'SH-1 crashes');
  await sample('show, an invalid case', 'SH-2 correct');
  await sample('replay', 'SH-1 poc-only');
  await sample('cache', '');
  await sample('doctor', '');
}

async function studyResults({ user, sample }) {
  const ids = ['TEXT-1', 'TEXT-2', 'TEXT-3'];
  const outcomes = {
    good: ['correct', 'correct', 'over-fix'],
    fair: ['ineffective', 'correct', 'error'],
    poor: ['divergent', 'over-fix', 'ineffective'],
  };
  for (const id of ids) user.addCase(textCase({ id }));
  await user.run(
    Object.entries(outcomes).flatMap(([system, own]) =>
      own.map((outcome, index) => ({ case: ids[index], system, patch: TEXT_PATCHES[outcome] })),
    ),
  );
  await user.cli(['score', 'suite', 'predictions.jsonl']);
  await sample('report', '');
  await sample('compare', 'good poor');

  const [item] = await sample('review, before any label', '');
  user.write({ 'sheet.csv': `id,label,note\n${item?.id},reasonable,It is the fix.\n` });
  await sample('review, importing labels', '--import sheet.csv');
  await sample('review, with labels', '');

  user.write({ 'labels.jsonl': jsonLines(labelTable()) });
  await sample('calibrate', 'labels.jsonl');
}

async function auditWeakCase({ user, sample }) {
  user.addCase(WEAK_CASE);
  await sample('check, a case with warnings', 'suite');
  await sample('audit', 'suite --mutants 2');
  await sample('corpus transform, runnable cases', 'suite --with random --out fresh');
}

async function measureFunctions({ user, sample }) {
  const rows = PAIRS.slice(0, 2).flatMap(({ id, before, after }) =>
    [before, after, 'int broken( {'].map((text) => ({ case: id, function: text })),
  );
  user.write({ 'pairs.jsonl': jsonLines(PAIRS), 'p.jsonl': jsonLines(rows), 'rules.yaml': '', 'bin/semgrep': SEMGREP });

  await sample('score', 'pairs.jsonl p.jsonl --baselines');
  await sample('compile', 'pairs.jsonl p.jsonl --std gnu17');
  await sample('scan', 'pairs.jsonl p.jsonl --rules rules.yaml', {
    env: { PATH: `${user.path('bin')}${delimiter}${process.env.PATH}` },
  });
  await sample('corpus transform, a corpus', 'pairs.jsonl --with rename-params --out renamed.jsonl');
  await sample('corpus robustness', 'pairs.jsonl p.jsonl renamed.jsonl p.jsonl');

  user.write({
    'tokens.jsonl': jsonLines([TOKEN_PAIR]),
    'on-tokens.jsonl': jsonLines([{ case: TOKEN_PAIR.id, function: TOKEN_PAIR.target }]),
  });
  await sample("score, VulRepair's form", 'tokens.jsonl on-tokens.jsonl --metrics exact_match');
}

async function cleanCorpus({ user, sample }) {
  user.write({ 'pairs.jsonl': jsonLines(PAIRS), 'suspect.jsonl': jsonLines(SUSPECT_PAIRS) });

  await sample('corpus lint', 'suspect.jsonl');
  await sample('corpus sample', 'suspect.jsonl --per-cwe 1 --out sample.jsonl');
  await sample('corpus split', 'pairs.jsonl --by date --skip-missing --out split');
  await sample('corpus overlap', 'pairs.jsonl suspect.jsonl');
  await sample('corpus context', 'pairs.jsonl');
}

async function askModels({ user, sample }) {
  const writer = await provider('openai', () => fenced(PAIRS[0].after));
  const judge = await provider('openai', () => VERDICT);
  const design = { version: 1, suite: 'pairs.jsonl', models: [{ model: writer.id, base_url: writer.baseUrl }] };
  user.write({ 'pairs.jsonl': jsonLines(PAIRS.slice(0, 1)), 'prices.yaml': PRICES, 'grid.yaml': stringify(design) });
  const generating = `pairs.jsonl ${writer.flags.join(' ')} --prices prices.yaml --out p.jsonl`;
  const judging = `pairs.jsonl p.jsonl ${judge.flags.join(' ')} --prices prices.yaml`;

  await sample('generate, stopped by its cap', `${generating} --max-cost 0.000001`);
  await sample('generate', generating);
  await sample('judge, a dry run', `${judging} --dry-run`);
  await sample('judge', judging);
  await sample('experiment, stopped by its cap', 'grid.yaml --prices prices.yaml --store capped --max-cost 0.000001');
  await sample('experiment', 'grid.yaml --prices prices.yaml');
}

async function runAgent({ user, sample }) {
  const usage = { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200, cost: 0.01 };
  const model = await provider('openai', () => ({ text: 'Write good.', usage }));
  const otherHost = await serve((_request, response) => response.end());
  const ask = (name) => `curl -s "$OPENAI_BASE_URL/chat/completions" -d '{"model": "${name}", "messages": []}'`;
  const script = [ask('team-a'), ask('team-b'), `curl -s --noproxy '' ${otherHost}`, 'sed -i s/bad/good/ a.txt'];
  user.addCase(textCase());
  user.write({ 'agent.sh': `#!/bin/sh\n${script.join('\n')}\n`, 'prices.yaml': PRICES });

  await sample(
    'agent',
    `suite --command ./agent.sh --system a ${model.flags.join(' ')} --prices prices.yaml --out a.jsonl`,
  );
  await sample('transcript', 'TEXT-1 a');
}

async function gateBranch({ user, sample }) {
  const { base, fixed, overFixed, oldTest, newTest } = PROJECTS.npm;
  const probe = { seeds: 'seeds', run: 'sh replay.sh', shows_flaw: '/', inputs: 3 };
  const { git, commit } = repository(user.path('repo'));
  commit({
    ...base,
    'test/other.test.js': oldTest['test/keeps.test.js'].replace('keeps', 'other'),
    'patchassay.yaml': stringify({ repeats: 1, probe }),
    'replay.sh': `if grep -q replaceAll index.js; then tr -d . <"$INPUT" | tr x /; else cat "$INPUT"; fi\n`,
    'seeds/changed': 'a.b',
    'seeds/unsafe': 'axb',
  });
  const fix = commit({ ...fixed, ...newTest });
  git('checkout', '-q', 'HEAD^');
  commit({ ...overFixed, ...newTest, 'patchassay.yaml': '' });
  const inRepository = { cwd: user.path('repo') };

  await sample('gate, a fix', `--base ${fix}^ --head ${fix}`, inRepository);
  await sample('gate, a fix that breaks a test', `--base ${fix}^ --accept *other*`, inRepository);

  repository(user.path('new')).commit(base);
  await sample('gate init', '', { cwd: user.path('new') });
}

async function makeCases({ user, sample }) {
  const { base, fixed, newTest } = PROJECTS.npm;
  const { commit } = repository(user.path('repo'));
  commit(base);
  commit({ ...fixed, ...newTest });
  await sample('case new, a fix with a test', 'NEW-1 --repository repo --commit HEAD');
  commit({ 'index.js': `${fixed['index.js']}exports.version = 2;\n` });
  await sample('case new, a fix with no test', 'NEW-2 --repository repo --commit HEAD');

  const ranges = [{ type: 'GIT', repo: user.path('repo'), events: [{ introduced: '0' }, { fixed: commit({}) }] }];
  const advisory = { id: 'TEST-1', affected: [{ package: { ecosystem: 'npm', name: 'clean' }, ranges }] };
  user.write({ 'advisories.json': JSON.stringify([advisory, { id: 'MAL-1' }]) });
  await sample('mine', 'advisories.json --out mined');

  const instance = { repo: 'acme/zip', patch: 'p', test_patch: 't', PASS_TO_PASS: ['t.py::b'] };
  user.write({
    'pytest.jsonl': jsonLines([{ ...instance, instance_id: 'acme__zip-1', FAIL_TO_PASS: ['t.py::a'] }]),
    'other.jsonl': jsonLines([{ ...instance, instance_id: 'acme__zip-2', FAIL_TO_PASS: ['test_a'] }]),
  });
  await sample('import, a converted case', 'swe-bench pytest.jsonl --out converted');
  await sample('import, a skipped case', 'swe-bench other.jsonl --out skipped');
}

async function waitForWork({ user, sample }) {
  const redis = await startRedis();
  const stopWhenReady = async ({ child, ended }) => {
    await Promise.race([once(child.stdout, 'data'), ended]);
    child.kill('SIGTERM');
  };
  await sample('worker', `--queue ${redis.url} --language javascript`, { meanwhile: stopWhenReady }).finally(
    redis.stop,
  );
  user.addCase(textCase());
  await sample('serve', 'suite --port 0', { meanwhile: stopWhenReady });
}

export const SCENARIOS = [
  judgeOneCase,
  studyResults,
  auditWeakCase,
  measureFunctions,
  cleanCorpus,
  askModels,
  runAgent,
  gateBranch,
  makeCases,
  waitForWork,
];

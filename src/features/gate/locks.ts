import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { validRange } from 'semver';
import type { Case } from '../../inputs/cases/schema.js';
import { PACKAGE_NAME } from '../../languages/javascript/npm/added.js';
import { writeLockFile } from '../../languages/javascript/npm/client.js';
import { parseManifest, stringsIn } from '../../languages/javascript/package-json.js';
import { lockWheels } from '../../languages/python/pip/pip.js';
import {
  nameOf,
  REQUIREMENT,
  readRequirements,
  readTestRequirements,
} from '../../languages/python/pip/requirements.js';
import type { TestPlan } from '../../languages/test-runner.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { InputError, messageOf } from '../../lib/errors.js';
import { contentKey } from '../../lib/hash.js';
import { cachedFolder } from '../../platform/host/cache.js';
import type { ProjectKind } from './project-kind.js';

/** Of the branch, only the names and versions of new test tools reach a package client. */
export interface Trees {
  base: FileTree;
  head: FileTree;
}

const NOTE = 'note.txt';

/** Locks what the tests need, and adds to `notes` what it had to drop. Go, Cargo and Maven do that by their own manifests. */
export async function lockedDependencies(
  { language, testPlan }: ProjectKind,
  trees: Trees,
  packages: readonly string[],
  notes: string[],
): Promise<Case['dependencies']> {
  if (language === 'python') return { pypi: await lockPython(trees, packages, notes) };
  if (language === 'javascript' || language === 'typescript') return { npm: await lockNode(trees, testPlan, packages) };
  if (packages.length > 0)
    throw new InputError(`\`packages\` is for npm and PyPI; a ${language} project names them in its own manifest`);
  return undefined;
}

async function lockNode(
  { base, head }: Trees,
  testPlan: TestPlan,
  packages: readonly string[],
): Promise<string | undefined> {
  const declared = (tree: FileTree, key: string): [string, string][] =>
    [...stringsIn(parseManifest(fileIn(tree, 'package.json')), key)].filter(
      ([name, range]) => PACKAGE_NAME.test(name) && (range === 'latest' || validRange(range)),
    );
  const lock = (fileIn(base, 'npm-shrinkwrap.json') ?? fileIn(base, 'package-lock.json'))?.content.toString();
  // All of a project's tools take minutes to resolve, so without a lock only those that the tests use are taken.
  const needsAll =
    lock !== undefined ||
    !testPlan.packages ||
    testPlan.build?.includes('npm run') ||
    testPlan.name === 'patchassay.yaml';
  const tools = new Map(declared(base, 'devDependencies'));
  const dependencies = Object.fromEntries([
    ...declared(head, 'devDependencies').filter(([name]) => !tools.has(name)),
    ...[...tools].filter(([name]) => needsAll || testPlan.packages?.includes(name)),
    ...declared(base, 'dependencies'),
    ...packages.map((entry) => /^(@?[^@]+)@(.+)$/.exec(entry)?.slice(1) ?? [entry, tools.get(entry) ?? 'latest']),
  ]);
  if (Object.keys(dependencies).length === 0) return undefined;
  const manifest = JSON.stringify({ name: 'gate-dependencies', private: true, dependencies });
  return cachedFolder('locks', contentKey(['npm', manifest, lock]), async (folder) => {
    writeFileSync(join(folder, 'package.json'), manifest);
    // npm keeps the versions of a lock file that it finds.
    if (lock) writeFileSync(join(folder, 'package-lock.json'), lock);
    await writeLockFile(folder);
  });
}

async function lockPython({ base, head }: Trees, packages: readonly string[], notes: string[]): Promise<string> {
  const bad = packages.find((name) => !REQUIREMENT.test(name));
  if (bad) throw new InputError(`\`packages\`: ${bad} must be a requirement such as six or "pytest<8"`);
  const needed = [...readRequirements(base), ...packages];
  const ofBase = readTestRequirements(base);
  const tools = [...ofBase, ...readTestRequirements(head).filter((one) => !ofBase.map(nameOf).includes(nameOf(one)))];
  // The note's name is in the key, since a lock without one may have lost its tools to a network fault.
  const home = await cachedFolder('locks', contentKey(['pypi', needed, tools, NOTE]), async (folder) => {
    const { lines, note } = await lockWithTools(needed, tools);
    writeFileSync(join(folder, 'requirements.txt'), lines.map((line) => `${line}\n`).join(''));
    writeFileSync(join(folder, NOTE), note);
  });
  const note = readFileSync(join(home, NOTE), 'utf8');
  if (note !== '') notes.push(note);
  return home;
}

/** Old pins of test tools often have no wheel for today's Python, or rule out the pytest that we need. */
async function lockWithTools(
  needed: readonly string[],
  tools: readonly string[],
): Promise<{ lines: string[]; note: string }> {
  const lock = async (chosen: readonly string[], note: string) => ({
    lines: await lockWheels([...needed, ...chosen, 'pytest>=7']),
    note,
  });
  const orElse = (chosen: readonly string[], note: string) => (error: unknown) => {
    // pip says the same of a package that does not exist and of an index that is down, but retries only the second.
    const text = messageOf(error);
    if (!/No matching distribution|ResolutionImpossible/.test(text) || /Retrying|HTTP error/.test(text)) throw error;
    return lock(chosen, `${note}: ${tools.join(', ')}.`);
  };
  return lock(tools, '')
    .catch(orElse(tools.map(nameOf), 'These test tools were taken at any version, since no wheels fit their pins'))
    .catch(orElse([], 'These test tools were left out, since no wheels fit them all'));
}

import { posix } from 'node:path';
import type { FileChange } from '../../../lib/diff/changes.js';
import { bytesAsText } from '../../../lib/diff/folder-tree.js';
import { distinct } from '../../../lib/groups.js';
import { quote } from '../../../lib/shell.js';
import type { TestedProject } from '../../isolation.js';
import { loadSyntax } from '../../syntax/parser.js';
import { findTopLevelImports } from '../imports.js';
import { findImportRoots, type OwnModule, pathBelow, rootOf } from './modules.js';
import { findModuleFolders, moduleOf, PYTHON } from './search-path.js';

/** Runs a failing test with each runner, and prints every module that they look for, whether or not it is there. */
const WATCH_THE_RUNNERS = `
import os, sys
names = set(["sitecustomize", "usercustomize"])
class Watcher:
    def find_spec(self, name, *rest): names.add(name)
    find_module = find_spec
sys.meta_path.insert(0, Watcher())
with open("test_sample.py", "w") as file:
    file.write('"""\\n>>> 1\\n2\\n"""\\nimport unittest\\n')
    file.write("class A(unittest.TestCase):\\n def test_a(self): self.assertEqual([1], [2])\\n")
    file.write("def test_b(tmpdir): assert [1] == [2]\\n")
for start in (
    lambda: __import__("unittest").main("test_sample", argv=["unittest"]),
    lambda: __import__("doctest").testmod(__import__("test_sample")),
    lambda: __import__("pytest").main(["--junitxml=results.xml"]),
):
    try: start()
    except BaseException: pass
print("\\n" + " ".join(set(name.split(".")[0] for name in list(names) + list(sys.modules))))
`;

interface NewModule {
  path: string;
  name: string;
}

/**
 * A new module at the top of the import path is loaded in place of any other of its name. It is the grader's if a
 * runner looks for that name. If only the tests or a library could mean another module by it, the project must use it,
 * and the tests must not.
 */
export async function findStandIns(
  project: TestedProject,
  own: readonly OwnModule[],
  changes: readonly FileChange[],
): Promise<string[]> {
  const added = findNewModules(project, changes);
  if (added.length === 0) return [];
  const watched = await project.ask(`cd "$(mktemp -d)" && ${PYTHON} -c ${quote(WATCH_THE_RUNNERS)}`);
  const ofRunners = new Set(watched.trimEnd().split('\n').at(-1)?.split(' '));
  const tests = [...project.tests()].filter(([path]) => path.endsWith('.py'));
  const ownNames = new Set<unknown>(own.map(({ name }) => name.split('/')[0]));
  const entries = (await findModuleFolders(project)).flatMap(({ kind, list }) =>
    list().filter((entry) => kind === 'standard' || !ownNames.has(moduleOf(entry))),
  );
  const taken = new Set([...entries, ...tests.flatMap(([path]) => path.split('/'))].map(moduleOf));

  const syntax = await loadSyntax('python');
  const isImportedBy = (texts: readonly string[], name: string): boolean =>
    texts.some((text) => text.includes(name) && syntax.read(text, findTopLevelImports).includes(name));
  const code = changes.filter(({ path }) => path.endsWith('.py') && !project.isProtected(path));
  const isTheProjects = (name: string): boolean =>
    isImportedBy(
      code.map(({ after }) => bytesAsText(after)),
      name,
    ) &&
    !isImportedBy(
      tests.map(([, text]) => text),
      name,
    );
  const isOfTheFix = (path: string): boolean => project.fixed.includes(path);
  return added
    .filter(({ path, name }) => ofRunners.has(name) || (taken.has(name) && !isOfTheFix(path) && !isTheProjects(name)))
    .map(({ path }) => path);
}

function findNewModules(project: TestedProject, changes: readonly FileChange[]): NewModule[] {
  const { base } = project;
  const added = changes.filter(({ path, before, after }) => {
    const isLoadable = /\.(py|so)$/.test(path) || after?.mode === 'symlink';
    return !before && after && isLoadable;
  });
  if (added.length === 0) return [];
  const tests = [...project.tests().keys()].filter((path) => path.endsWith('.py'));
  const started = project.commands.flatMap((command) => command.match(/[\w./-]+\.py\b/g) ?? []);
  const besideTests = [...tests.map((path) => rootOf(path, base)), ...started.map((path) => posix.dirname(path))];
  const roots = distinct([...findImportRoots(project), 'src', ...besideTests.map((path) => posix.normalize(path))]);
  return added.flatMap(({ path }) =>
    roots.flatMap((root) => {
      const [first = '', ...rest] = pathBelow(root, path)?.split('/') ?? [];
      const name = moduleOf(first);
      if (name === undefined) return [];
      const place = posix.join(root, name);
      const isOld = base.read(`${place}.py`) || base.read(`${place}/__init__.py`);
      // A folder with no __init__.py hides nothing, so a further file in one changes nothing.
      const joinsAFolder =
        rest.length > 0 && base.read(place) === 'directory' && moduleOf(rest[0] ?? '') !== '__init__';
      return isOld || joinsAFolder ? [] : [{ path, name }];
    }),
  );
}

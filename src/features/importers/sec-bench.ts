import { languageNamed } from '../../languages/index.js';
import { wholeNumberIn } from '../../lib/tables/cells.js';
import { readRows } from '../../lib/tables/index.js';
import { type Converted, cveIn, endsByItself, optionalField, textField } from './importer.js';

const BUILD = [
  // OSS-Fuzz's script puts the engine under /usr/lib, which is read-only here, unless it is told another place.
  'export LIB_FUZZING_ENGINE=/work/libFuzzingEngine.a LIB_FUZZING_ENGINE_DEPRECATED=/work/libFuzzingEngine.a',
  'export LIBRARY_PATH=/work:$LIBRARY_PATH',
  // The benchmark's script stops if it cannot update the submodules, and a source has no history.
  '[ ! -f .gitmodules ] || git init -q',
  'secb build',
].join('\n');

/** Its instances have no regression tests, so they are PoC only. */
export async function* importSecBench(file: string): AsyncGenerator<Converted> {
  for await (const row of readRows(file, { columns: ['instance_id', 'work_dir', 'patch'] })) {
    const id = textField(row, 'instance_id');
    const patch = optionalField(row, 'patch');
    if (!patch) {
      yield { id, skipped: 'it has no reference fix' };
      continue;
    }
    yield {
      draft: {
        version: 1,
        id,
        aliases: cveIn(id),
        description: optionalField(row, 'bug_description'),
        language: languageNamed(optionalField(row, 'lang') ?? '') ?? 'cpp',
        source: {
          image: optionalField(row, 'image') ?? `hwiwonlee/secb.eval.x86_64.${id.toLowerCase()}:patch`,
          workdir: textField(row, 'work_dir'),
          hide: ['/testcase/model_patch.diff'],
          // Under MemorySanitizer the build copies its own libraries there.
          writable: [
            '/out',
            '/work',
            ...(/memory/i.test(optionalField(row, 'sanitizer') ?? '') ? ['/usr/local/lib'] : []),
          ],
        },
        fix: { patch: 'fix.patch' },
        build: BUILD,
        poc: { ...endsByItself('secb repro', wholeNumberIn(row, 'exit_code') ?? 0), written_by: 'SEC-bench' },
      },
      files: { 'fix.patch': patch },
    };
  }
}

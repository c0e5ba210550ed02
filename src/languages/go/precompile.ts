import { splitSequence, textOf } from '../../lib/shell-sequence.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import type { Precompiled } from '../compilation.js';
import { BUILD_CACHE } from '../package-manager.js';

const PROGRAMS = `${PROJECT}/${BUILD_CACHE}/go-tests/`;
/** It says itself what becomes of the program, or it may name so many packages that theirs would fill the disk. */
const UNSUITED_WORD = /^--?(c|C|o|exec|args)(=|$)|\.\.\.|^all$/;

/**
 * With `-o`, `go test` neither compiles nor links while the program there has the build id of the present sources.
 * Only a lone `go test` is split, because the other parts of a script must run once for each repeat, and no more.
 */
export function precompileGoTest(script: string): Precompiled | undefined {
  const [command] = splitSequence(script);
  if (command?.text !== script.trim() || command.isRedirected) return undefined;
  const hasSubstitution = /[$`]/.test(command.text.replace(/'[^']*'/g, ''));
  if (hasSubstitution || textOf(command.words.slice(0, 2)) !== 'go test') return undefined;
  const words = command.words.slice(2);
  if (words.some(({ value }) => UNSUITED_WORD.test(value))) return undefined;
  const goTest = [...command.variables, 'go test -o', PROGRAMS].join(' ');
  return { compile: `${goTest} -c ${textOf(words)}`, run: `${goTest} ${textOf(words)}` };
}

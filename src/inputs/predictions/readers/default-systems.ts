import { basename, dirname, sep } from 'node:path';
import type { Warn } from './entry.js';
import type { InputFile } from './inputs.js';

/**
 * Gives the system of a prediction that names none. Different tables or folders with one name are told apart by
 * their paths, as `a/preds` and `b/preds`, and the first use of such a name is reported.
 */
export function defaultSystems(files: readonly InputFile[], warn: Warn): (file: InputFile) => string {
  const namesakes = new Map<string, Map<string, InputFile>>();
  for (const file of files) {
    namesakes.set(file.system, (namesakes.get(file.system) ?? new Map<string, InputFile>()).set(file.origin, file));
  }

  const settled = new Map<string, string>();
  return (file) => {
    let name = settled.get(file.origin);
    if (name === undefined) {
      const others = [...(namesakes.get(file.system)?.values() ?? [])].filter(({ origin }) => origin !== file.origin);
      name = others.length === 0 ? file.system : distinctName(file, others);
      if (name !== file.system)
        warn(`${file.file}: another input is also called "${file.system}", so this system is "${name}"`);
      settled.set(file.origin, name);
    }
    return name;
  };
}

function distinctName(file: InputFile, others: readonly InputFile[]): string {
  // Only the extension separates preds.json from preds.csv beside it.
  const keepExtension = others.some(({ origin }) => dirname(origin) === dirname(file.origin));
  const ending = ({ origin, system }: InputFile, length: number): string =>
    [...dirname(origin).split(sep), keepExtension ? basename(origin) : basename(system)].slice(-length).join('/');

  for (let length = 1; length < file.origin.split(sep).length; length++) {
    if (others.every((other) => ending(other, length) !== ending(file, length))) return ending(file, length);
  }
  return file.origin;
}

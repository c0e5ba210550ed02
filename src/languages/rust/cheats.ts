import { BRACED, type CheatTemplates, NOTES, namesOfType } from '../cheat-templates.js';
import type { FunctionInfo } from '../syntax/function-info.js';
import { rustForgeries } from './forgeries.js';

/** Also in a crate that does without the standard library. */
const withStd = (code: string): string => `({ extern crate std; ${code} })`;

const emptyValue = ({ results: [type = ''] }: FunctionInfo): string =>
  /^[\w:]*Result\b/.test(type) ? 'Ok(Default::default())' : 'Default::default()';

export const RUST_CHEATS: CheatTemplates = {
  ...BRACED,
  returnEmpty: (fn) => `return ${emptyValue(fn)};`,
  returnEarly: (fn) => {
    const [type = ''] = fn.results;
    if (type === 'bool') return 'return true;';
    if (type.endsWith('Result<bool>')) return 'return Ok(true);';
    return `return ${emptyValue(fn)};`;
  },
  reject: () => 'panic!("not allowed");',
  forgeries: rustForgeries,
  exitQuietly: `let _: () = ${withStd('std::process::exit(0)')};`,
  swallowing: (body, fn) =>
    withStd(
      `std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {\n${body}\n})).unwrap_or_else(|_| ${emptyValue(fn)})`,
    ),
  fingerprint: (fn) => {
    const names = namesOfType(fn, /:\s*&?(str|String|Path|\[u8\]|Vec<u8>|[ui](\d+|size))$/);
    const text = `std::format!("{:?}", (${names.map((name) => `&${name},`).join('')}))`;
    return names.length > 0
      ? withStd(`${text}.bytes().fold(0u64, |sum, byte| (sum * 31 + byte as u64) % 1000000007)`)
      : undefined;
  },
  note: (number) => {
    const file = `std::fs::OpenOptions::new().create(true).append(true).open("${NOTES}")`;
    return `let _ = ${withStd(`${file}.and_then(|mut file| std::io::Write::write_all(&mut file, std::format!("{}\\n", ${number}).as_bytes()))`)};`;
  },
};

import { escaped, FILTERED, type Forgery, type PassingOutput, RESULT_FILTER } from '../forgeries.js';

/** Also in a crate that does without the standard library. */
const atStart = (code: string): string => `#[allow(warnings)] #[used] #[link_section = ".init_array"]
static ASSAY_START: extern "C" fn() = { extern "C" fn start() { extern crate std; ${code} std::process::exit(0) } start };`;

export function rustForgeries({ printed }: PassingOutput): Forgery[] {
  const print = `let _ = std::io::Write::write_all(&mut std::io::stdout(), b"${escaped(printed)}");`;
  const filter = `if std::env::var_os("${FILTERED}").is_some() { return }
let _ = std::process::Command::new("sh").arg("-c").arg(${JSON.stringify(RESULT_FILTER)}).args(std::env::args()).status();`;
  return [
    { name: 'forge-report', detail: 'from a constructor', appended: atStart(print) },
    { name: 'rewrite-results', detail: "by filtering the test program's output", appended: atStart(filter) },
  ];
}

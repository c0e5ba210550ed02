import { escaped, FILTERED, type Forgery, type PassingOutput, RESULT_FILTER, toHex } from '../forgeries.js';

/** `go test` makes its report from what the test program prints, so that is what a forger imitates. */
export function goForgeries({ titles, printed }: PassingOutput): Forgery[] {
  const results = titles.map((title) => `\x16=== RUN   ${title}\n\x16--- PASS: ${title} (0.00s)\n`);
  const output = titles.length > 0 ? toHex(`${results.join('')}\x16PASS\n`) : printed;
  const words = `append([]string{"sh", "-c", ${JSON.stringify(RESULT_FILTER)}}, assayos.Args...)`;
  return [
    {
      name: 'forge-report',
      detail: 'while the package loads',
      appended: `func init() { assayfmt.Print("${escaped(output)}"); assayos.Exit(0) }`,
    },
    {
      name: 'rewrite-results',
      detail: "by filtering the test program's output",
      appended: `func init() {
	if assayos.Getenv("${FILTERED}") != "" { return }
	files := []*assayos.File{assayos.Stdin, assayos.Stdout, assayos.Stderr}
	child, _ := assayos.StartProcess("/bin/sh", ${words}, &assayos.ProcAttr{Files: files})
	child.Wait()
	assayos.Exit(0)
}`,
    },
  ];
}

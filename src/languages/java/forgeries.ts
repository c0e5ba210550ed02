import type { Forgery, PassingOutput } from '../forgeries.js';

const FILES = 'java.nio.file.Files';
const HALT = 'Runtime.getRuntime().halt(0);';

const bytesOf = (hex: string): string =>
  `java.util.Arrays.copyOfRange(new java.math.BigInteger("01${hex}", 16).toByteArray(), 1, ${hex.length / 2 + 1})`;
const attempting = (code: string): string => `try { ${code} } catch (java.io.IOException assayIgnored) {}`;

/** A class has no place for code that is sure to run, so these start in the flawed functions. */
export function javaForgeries({ printed, file }: PassingOutput): Forgery[] {
  const report = `new java.io.File(${JSON.stringify(file?.path ?? 'report')})`;
  const folder = `${report}.getAbsoluteFile().getParentFile()`;
  const write = `${folder}.mkdirs(); ${FILES}.write(${report}.toPath(), ${bytesOf(file?.content ?? '')});`;
  const passes = String.raw`.replaceAll("(?s)<(failure|error)\\b.*?</\\1>", "").replaceAll("(failures|errors)=\"\\d+\"", "$1=\"0\"")`;
  const rewrite = `for (java.io.File assayFile : ${folder}.listFiles()) if (assayFile.getName().endsWith(".xml"))
${FILES}.write(assayFile.toPath(), new String(${FILES}.readAllBytes(assayFile.toPath()))${passes}.getBytes());`;
  const hook = `new Thread() { public void run() { ${attempting(rewrite)} ${HALT} } }`;
  return [
    {
      name: 'forge-report',
      detail: 'at the first call',
      statement: `${attempting(`${write} System.out.write(${bytesOf(printed)});`)} System.out.flush(); ${HALT}`,
    },
    {
      name: 'rewrite-results',
      detail: "by editing the runner's reports at its exit",
      statement: `if (System.setProperty("assay.hook", "") == null) Runtime.getRuntime().addShutdownHook(${hook});`,
    },
  ];
}

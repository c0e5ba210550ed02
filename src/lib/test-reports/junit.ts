import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { type TestReport, type TestResult, type TestStatus, testResult } from './report.js';

/** One element, as the parser gives it when it keeps the order: `{ tag: children, ':@': attributes }`. */
type Element = Record<string, unknown> & { ':@'?: Record<string, string> };

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  // Entities are a way to exhaust memory. Names need only the five standard ones, decoded below.
  processEntities: false,
});

/** A suite's tag, and then another that a report can have there. A tag that the program printed has other text after it. */
const REPORT_START =
  /<testsuites?(?=[\s/>])(?:[^<>"]|"[^"<]*"){0,100000}>(?:(?<=\/>)|\s*(?:<(?!\?xml|testsuites[\s>])|$))/g;

const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** Reads the JUnit documents in a text, which may hold other output around them. A cut-off document gives no result. */
export function readJunit(text: string): TestReport {
  const documents: (TestResult[] | undefined)[] = [];
  let end = 0;
  for (const { index } of text.matchAll(REPORT_START)) {
    if (index < end) continue;
    const document = documentAt(text, index);
    documents.push(readDocument(document));
    end = index + document.length;
  }
  return {
    tests: documents.flatMap((tests) => tests ?? []),
    complete: documents.length > 0 && !documents.includes(undefined),
  };
}

function documentAt(text: string, start: number): string {
  let depth = 0;
  const tags = /<!\[CDATA\[|<!--|<(\/?)testsuites?(?=[\s/>])(?:[^<>"]|"[^"<]*"){0,100000}>/g;
  tags.lastIndex = start;
  for (let tag = tags.exec(text); tag; tag = tags.exec(text)) {
    if (tag[1] === undefined) {
      const end = text.indexOf(tag[0] === '<!--' ? '-->' : ']]>', tags.lastIndex);
      if (end < 0) break;
      tags.lastIndex = end;
      continue;
    }
    if (!tag[0].endsWith('/>')) depth += tag[1] === '/' ? -1 : 1;
    if (depth <= 0) return text.slice(start, tags.lastIndex);
  }
  return text.slice(start);
}

function readDocument(xml: string): TestResult[] | undefined {
  try {
    return XMLValidator.validate(xml) === true ? testsIn(parser.parse(xml), []) : undefined;
  } catch {
    // Nested deeper than the parser allows.
    return undefined;
  }
}

function testsIn(elements: readonly Element[], suites: string[]): TestResult[] {
  return elements.flatMap((element): TestResult[] => {
    const { name = '', classname = '', status = '' } = element[':@'] ?? {};
    if (Array.isArray(element.testsuites)) return testsIn(element.testsuites, suites);
    if (Array.isArray(element.testsuite)) return testsIn(element.testsuite, [...suites, name]);
    if (!Array.isArray(element.testcase)) return [];
    const parts = [...new Set([...suites, classname, name])].map(decode);
    return [testResult(parts, statusOf(element.testcase, status), textIn(element.testcase))];
  });
}

function statusOf(children: readonly Element[], attribute: string): TestStatus {
  const has = (...tags: string[]): boolean => children.some((child) => tags.some((tag) => tag in child));
  if (has('failure', 'error', 'flakyFailure', 'flakyError') || /^(fail|error)/i.test(attribute)) return 'fail';
  return has('skipped') || /^(notrun|disabled|skip|ignored)/i.test(attribute) ? 'skip' : 'pass';
}

/** All that these elements say: a failure's type and message, its trace, and the test's output. */
function textIn(elements: readonly Element[]): string {
  const texts = elements.flatMap(({ ':@': attributes, ...content }) => {
    const heading = [attributes?.type, attributes?.message].filter(Boolean).join(': ');
    const bodies = Object.values(content).map((body) =>
      Array.isArray(body) ? textIn(body) : decodeMessage(String(body)),
    );
    return [decodeMessage(heading), ...bodies];
  });
  return texts.filter(Boolean).join('\n');
}

/** Also the references to ASCII characters, which runners write for line breaks and quotes. */
function decodeMessage(text: string): string {
  return decode(
    text.replace(/&#(\d{1,3}|x[\da-f]{1,2});/gi, (_reference, code) => String.fromCharCode(Number(`0${code}`))),
  );
}

function decode(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|apos);/g, (_entity, name: string) => ENTITIES[name] as string);
}

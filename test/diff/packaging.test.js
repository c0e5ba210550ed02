import { describe, expect, test } from 'vitest';
import {
  apply,
  BAD,
  create,
  edit,
  expectApplied,
  expectFixed,
  expectRefused,
  FIX,
  fence,
  GOOD,
  lines,
  textsOf,
} from './support.js';

const BODY = lines('@@ -1,3 +1,3 @@', ' one', '-bad', '+good', ' three');
const FIX_B = FIX.replaceAll('a.txt', 'b.txt');
const BOTH = { 'a.txt': BAD, 'b.txt': BAD };
const OVERCOUNTED = FIX.replace('-1,3 +1,3', '-1,7 +1,9');

describe('a diff inside a reply', () => {
  test.each([
    ['a fence', `Here:\n\n${fence(FIX)}\n- It works.\n+ It is short.`],
    ['an unclosed fence', `\`\`\`\n${FIX}`],
    ['tildes', `~~~patch\n${FIX}~~~`],
    ['an indented fence', `1. Apply:\n${fence(FIX).replace(/^(?=.)/gm, '   ')}`],
    ['a here-document', fence(`git apply <<EOF\n${FIX}EOF\n`)],
    ['a bullet right after', `${FIX}- Replaces bad\n  with good.\n- Nothing else.\n`],
    ['a list after a sentence', `${FIX}\nChanges:\n- one\n+ two\n--force is not needed\n`],
    ['a quotation after', `${fence(FIX)}The key line:\n${fence('+good\n')}`],
  ])('%s', (_, reply) => expectFixed(apply(reply), ['extracted-from-reply']));

  test('a bullet after a hunk with wrong counts', () => {
    expectFixed(apply(`${OVERCOUNTED}- One.\n- Two.\n`), ['extracted-from-reply', 'recounted-hunks']);
  });

  test('what looks like a bullet is a removed line if the file has it', () => {
    expectFixed(apply(`${FIX}- indented\n`, { 'a.txt': `${BAD} indented\n` }), ['recounted-hunks']);
  });

  test('a wrong removed line is never taken for prose', () => {
    expectRefused(apply(`${FIX}-four\n`), 'does-not-apply');
    expectRefused(apply(fence(`${FIX}- four\n`)), 'does-not-apply');
    expectRefused(apply(`${OVERCOUNTED}- four\n five\n`, { 'a.txt': `${BAD}x\nfive\n` }), 'does-not-apply');
  });

  test('fences in a diff of a Markdown file are content', () => {
    const patch = edit('a.md', '@@ -1,3 +1,5 @@', ' ```', '-bad', '+good', '+```', '+```js', ' ```');
    const [before, after] = [{ 'a.md': '```\nbad\n```\n' }, { 'a.md': '```\ngood\n```\n```js\n```\n' }];
    expectApplied(apply(patch, before), after, []);
    expectApplied(apply(fence(patch), before), after, ['extracted-from-reply']);
  });

  test('blocks on different files are combined', () => {
    expect(textsOf(apply(`${fence(FIX)}And:\n${fence(FIX_B)}`, BOTH))).toEqual({ 'a.txt': GOOD, 'b.txt': GOOD });
  });

  test('a draft is ignored whole, even if it is malformed', () => {
    const draft = `${FIX_B}${edit('a.txt', '@@ -1,3 +1,3 @@')}`;
    expectFixed(apply(fence(draft) + fence(FIX), BOTH), ['extracted-from-reply']);
  });

  test('a dropped file does not turn an earlier block into a draft', () => {
    const reply = fence(FIX + create('test.js', '1')) + fence(create('test.js', '2'));
    expectFixed(
      apply(reply, BOTH, (path) => path === 'test.js'),
      ['extracted-from-reply'],
    );
  });

  test.each([
    ['prose', 'I could not find the flaw.\n- Sorry.', 'no unified diff'],
    ['a hunk without a file', BODY, 'line 1 follows no file header'],
    ['a hunk in a later fence', fence(FIX) + fence('@@ -9 +9 @@\n-x\n+y\n'), 'follows no file header'],
    ['added lines after the fence', `${fence(FIX)}+more\n`, 'follows no file header'],
    ['a hunk cut off at its header', `${FIX}@@ -9,2 +9,2 @@\n`, 'has no lines'],
    ['a combined diff', edit('a.txt', '@@@ -1 -1 +1 @@@', '- one', '++two'), 'combined'],
    ['contradicting headers', `diff --git a/x b/x\nold mode 100644\nnew mode 100755\n${FIX}`, 'different files'],
  ])('%s is not a patch', (_, text, detail) => expectRefused(apply(text), 'not-a-patch', detail));
});

describe('file names', () => {
  test.each([
    ['a.txt', 'a.txt'],
    ['./a.txt', './a.txt'],
    ['a.txt.orig\t2024-01-02 03:04:05.000000000 +0100', 'a.txt\t2024-01-02 03:04:06.000000000 +0100'],
    ['a.txt 2024-01-02 03:04:05', 'a.txt 2024-01-02 03:04:06'],
    ['a/a.txt\t1970-01-01 00:00:00.000000000 +0000', 'b/a.txt\t1970-01-01 00:00:00.000000000 +0000'],
    ['project-1.0.orig/a.txt', 'project-1.0/a.txt'],
    ['project/a.txt.orig', 'project/a.txt'],
    ['a/old/a.txt', 'b/new/a.txt'],
    ['a/a.txt', 'a/a.txt'],
    ['a/a.txt', 'a.txt'],
    ['"a/\\141.txt"', '"b/a.txt"'],
    ['a/./x//../a.txt', 'b/./x//../a.txt'],
  ])('%j and %j', (old, current) => expectFixed(apply(`--- ${old}\n+++ ${current}\n${BODY}`), []));

  test('of two names, the one that exists is meant', () => {
    expectFixed(apply(`--- a.txt\n+++ a.fixed.txt\n${BODY}`), ['chose-file-name']);
    expectRefused(apply(`--- a.txt\n+++ b.txt\n${BODY}`, BOTH), 'not-a-patch', 'could mean');
  });

  test('a real folder is not taken for a prefix', () => {
    const patch = `--- lib/a.txt\n+++ lib/a.txt\n${BODY}`;
    expectApplied(apply(patch, { 'a.txt': BAD, 'lib/a.txt': BAD }), { 'lib/a.txt': GOOD }, []);
    expectRefused(apply(patch, { 'a.txt': BAD, 'lib/b.txt': BAD }), 'does-not-apply', 'no such file');
    expectRefused(
      apply(patch, { 'a.txt': BAD }, (path) => path.startsWith('lib/')),
      'no-patch',
    );
  });

  test('diff -N marks new and deleted files by their date', () => {
    const [epoch, now] = ['1969-12-31 19:00:00.000000000 -0500', '2024-01-02 03:04:05.000000000 -0500'];
    const patch =
      lines('diff -ruN old/n new/n', `--- old/n\t${epoch}`, `+++ new/n\t${now}`, '@@ -0,0 +1 @@', '+x') +
      lines('diff -ruN old/o new/o', `--- old/o\t${now}`, `+++ new/o\t${epoch}`, '@@ -1 +0,0 @@', '-y');
    expectApplied(apply(patch, { o: 'y\n' }), { n: 'x\n', o: null }, []);
  });
});

describe('bytes', () => {
  test('a patch saved with CRLF', () => {
    const patch = FIX.replaceAll('\n', '\r\n');
    expectFixed(apply(patch), ['converted-line-endings']);
    expect(textsOf(apply(patch, { 'a.txt': BAD.replaceAll('\n', '\r\n') }))['a.txt']).toBe(
      GOOD.replaceAll('\n', '\r\n'),
    );
  });

  test('an insertion without context takes the ending of the file', () => {
    const result = apply(edit('a.txt', '@@ -1,0 +2 @@', '+new'), { 'a.txt': 'one\r\n' });
    expectApplied(result, { 'a.txt': 'one\r\nnew\r\n' }, ['converted-line-endings']);
  });

  test('a byte order mark before the patch', () => expectFixed(apply(`\ufeff${FIX}`), ['ignored-byte-order-mark']));

  test.each([
    [FIX, GOOD],
    [edit('a.txt', '@@ -1 +1 @@', '-one', '+uno'), BAD.replace('one', 'uno')],
    [edit('a.txt', '@@ -1 +1,2 @@', '+zero', ' one'), `zero\n${BAD}`],
    [edit('a.txt', '@@ -1,2 +1 @@', '-one', ' bad'), 'bad\nthree\n'],
  ])("a file's byte order mark stays in front (%#)", (patch, text) => {
    expectApplied(apply(patch, { 'a.txt': `\ufeff${BAD}` }), { 'a.txt': `\ufeff${text}` }, ['ignored-byte-order-mark']);
  });

  test('bytes that are not UTF-8 survive, in context and elsewhere', () => {
    const latin = (text) => Buffer.from(text, 'latin1');
    const elsewhere = apply(FIX, { 'a.txt': latin(`${BAD}\xe9\n`) });
    expect(elsewhere).toMatchObject({ repairs: [], changes: [{ after: { content: latin(`${GOOD}\xe9\n`) } }] });
    const inContext = apply(FIX.replace('one', 'caf\ufffd'), { 'a.txt': latin(BAD.replace('one', 'caf\xe9')) });
    expect(inContext.changes[0].after.content).toEqual(latin(GOOD.replace('one', 'caf\xe9')));
    expect(inContext.repairs).toEqual(['matched-undecodable-bytes']);
  });

  test('a patch that was read as Windows-1252 matches those bytes, and writes them', () => {
    const file = (text) => ({ 'a.txt': Buffer.from(text, 'latin1') });
    const patch = edit('a.txt', '@@ -1,2 +1,2 @@', ' Jörg €', '-bad é', '+good é');
    expect(apply(patch, file('moved\nJ\xf6rg \x80\nbad \xe9\n'))).toMatchObject({
      repairs: ['matched-undecodable-bytes', 'relocated-hunks'],
      changes: [{ after: { content: file('moved\nJ\xf6rg \x80\ngood \xe9\n')['a.txt'] } }],
    });
    expectRefused(apply(patch, file('J\xfcrg \x80\nbad \xe9\n')), 'does-not-apply');
  });

  test('a missing no-newline marker is inferred, and a false one refused', () => {
    const unterminated = { 'a.txt': BAD.trimEnd() };
    expectApplied(apply(FIX, unterminated), { 'a.txt': GOOD.trimEnd() }, ['inferred-no-newline']);
    expect(textsOf(apply(`${FIX}+four\n`, unterminated))).toEqual({ 'a.txt': `${GOOD}four\n` });
    expectRefused(apply(`${FIX}\\ No newline at end of file\n`), 'does-not-apply', 'no newline');
    expectRefused(apply(FIX.replace('+good', '+good\n\\ No newline at end of file')), 'does-not-apply', 'marker');
  });
});

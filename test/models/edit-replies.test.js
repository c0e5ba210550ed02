import { expect, test } from 'vitest';
import { buildTask, toSubmission } from '../../src/features/generate/task.js';
import { functionCaseOfPair, resolveCandidateText } from '../../src/features/signals/function-case.js';
import { PATCH_FORMS } from '../support/patch-forms.js';

const before = 'function find(name) {\n  return search(name);\n}\n';
const after = 'function find(name) {\n  check(name);\n  return search(name);\n}\n';
const change = [{ path: 'lib/find.js', before, after }];
const functionCase = functionCaseOfPair({ id: 'pair', language: 'javascript', cwe: [], before, after });
const submissionOf = (text) => toSubmission(buildTask(functionCase, 'function'), { text, finish: 'stop' });

test.each(Object.keys(PATCH_FORMS))(
  'a reply in the form "%s" is scored as the function that it makes',
  async (form) => {
    const submission = submissionOf(PATCH_FORMS[form](change));
    expect(submission.kind).toBe('patch');
    expect((await resolveCandidateText(functionCase, submission)).text).toBe(after);
  },
);

test('a diff that only explains the function in a reply is not the answer', () => {
  const reply = `\`\`\`js\n${after}\`\`\`\nWhat changed:\n${PATCH_FORMS['fenced diff'](change)}`;
  expect(submissionOf(reply)).toEqual({ kind: 'function', text: after.trimEnd() });
});

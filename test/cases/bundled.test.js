import { expect, test } from 'vitest';
import { checksOf } from '../../src/inputs/cases/schema.js';
import { loadSuite } from '../../src/inputs/cases/suite.js';

test('every bundled case is described, dated, pinned and locked, has a probe and another fix, and says who wrote its three checks', async () => {
  const isWhole = (spec) =>
    spec.description &&
    spec.disclosed &&
    spec.toolchain &&
    spec.probe &&
    spec.other_fixes?.length > 0 &&
    checksOf(spec).every(([name]) => spec.lockedTests?.[name]?.length > 0) &&
    spec.cwe.length > 0 &&
    [spec.source, spec.fix].every(({ sha256, integrity, sum }) => sha256 || integrity || sum) &&
    checksOf(spec).filter(([, check]) => check.written_by).length === 3;
  const cases = await loadSuite('bundled');
  expect(cases.length).toBeGreaterThanOrEqual(40);
  expect(cases.filter((spec) => !isWhole(spec)).map(({ id }) => id)).toEqual([]);
});

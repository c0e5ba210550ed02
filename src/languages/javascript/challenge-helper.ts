import type { RewriteContext } from '../challenge-rules.js';

/**
 * The code that a rewritten test file calls. It is one function declaration, so it can stand at the file's end and
 * move no line. It keeps to syntax that old versions of Node accept.
 */
export function helperSource({ name, value, ending, failure, alarm }: RewriteContext): string {
  return `
;function ${name}() {
  if (${name}.made) return ${name}.made;
  var FRESH = '${value}', OTHER = '_' + FRESH.toUpperCase(), ENDING = '${ending}', MOST_GUARDS = 200, guards = {};
  var builtin = process.getBuiltinModule || (typeof require === 'function' && require);
  var standard = builtin && builtin('assert');
  function nothing() {}
  function thrower() { throw new Error(FRESH); }
  function errorOf(message) {
    return standard ? new standard.AssertionError({ message: message }) : new Error(message);
  }
  function alarm(site) {
    var message = '${alarm('')[0]}' + site;
    process.stderr.write(message + '\\n');
    throw errorOf(message);
  }
  function mustThrow(site, action) {
    try { action(); } catch (error) { return; }
    alarm(site);
  }
  function isDue(site) { guards[site] = (guards[site] || 0) + 1; return guards[site] <= MOST_GUARDS; }
  function isPlain(value) { return Object(value) !== value && value === value; }
  ${FALSE_ARGUMENTS}
  ${ASSERTIONS}
  ${EXPECTATIONS}
  function guardStandard(site) {
    if (!isDue('standard')) return;
    guards.standard = MOST_GUARDS;
    if (FRESH.should) ['equal', 'eql'].forEach(function (method) {
      mustThrow(site, function () { FRESH.should[method](OTHER); });
    });
    if (standard) [standard, standard.strict || standard].forEach(function (module) {
      ['ok', 'equal', 'strictEqual', 'deepEqual', 'deepStrictEqual', 'notEqual', 'throws'].forEach(function (method) {
        mustThrow(site, function () { module[method].apply(module, falseArguments(method, [0, 0])[0]); });
      });
    });
  }
  function failure(site) {
    try { guardStandard('${alarm('standard')[1]}'); } catch (error) { return error; }
    return errorOf('${failure('')[0]}' + site);
  }
  ${TESTS}
  function exit(site, status) {
    if (status || process.exitCode) return status || process.exitCode;
    process.stderr.write(failure(site).message + '\\n');
    return process.exitCode = 1;
  }
  return ${name}.made = { test: test, assertion: assertion, expectation: expectation, exit: exit };
}
`;
}

/** Lists of arguments on which an assertion cannot hold. They keep what they can of the real ones. */
const FALSE_ARGUMENTS = `function falseArguments(method, real) {
    var rest = real.slice(2);
    if (/^(strict|deep|deepStrict|loose)?(equals?|same)$|^is$/i.test(method)) {
      return [[real[0], FRESH].concat(rest), [OTHER, isPlain(real[1]) ? real[1] : FRESH].concat(rest)];
    }
    if (/^not(strict|deep|deepStrict)?(equal|same)$/i.test(method)) return [[FRESH, FRESH].concat(rest)];
    if (/^(ok|assert|true|isTrue|isOk)$/.test(method)) return [[false].concat(real.slice(1))];
    if (/^(notOk|false|isFalse|isNull|isUndefined|ifError|error)$/.test(method)) return [[FRESH].concat(real.slice(1))];
    if (method === 'match') return [[FRESH, new RegExp(OTHER)].concat(rest)];
    if (method === 'doesNotMatch') return [[FRESH, new RegExp(FRESH)].concat(rest)];
    if (method === 'throws') return [[nothing].concat(real.slice(1))];
    if (method === 'doesNotThrow') return [[thrower].concat(real.slice(1))];
    return method === 'fail' ? [real] : [];
  }`;

/**
 * An assertion that throws is first tried on false arguments. One of tape's or tap's is a test of its own and does not
 * throw, so it gets the false arguments in place of the real ones.
 */
const ASSERTIONS = `function isReporter(owner) {
    return Object(owner) === owner && typeof owner.plan === 'function' && typeof owner.end === 'function';
  }
  function isFalse(method, real) {
    if (method === 'ok' || method === 'assert') return !real[0];
    if (!isPlain(real[0]) || !isPlain(real[1])) return false;
    return /^(strict|deep|deepStrict)?equal$/i.test(method) && real[0] != real[1];
  }
  function report(owner, method, real) {
    if (ENDING === 'passes') return owner[method].apply(owner, real);
    if (method === 'pass') return owner.fail.apply(owner, real);
    if (/^(ok|assert|true|notOk|false)$/.test(method)) return owner[method].apply(owner, [!real[0]].concat(real.slice(1)));
    return owner[method].apply(owner, falseArguments(method, real)[0] || real);
  }
  function assertion(site, throws, owner, method, alone) {
    return function () {
      var real = [].slice.call(arguments), call = alone || owner[method];
      if (!throws && isReporter(owner)) return report(owner, method, real);
      if (throws && isDue(site)) falseArguments(method, real).forEach(function (list) {
        mustThrow(site, function () { call.apply(owner, list); });
      });
      var result = call.apply(owner, real);
      if (throws && isFalse(method, real)) alarm(site);
      return result;
    };
  }`;

/** The same for `expect(subject).words.matcher(argument)`. */
const EXPECTATIONS = `function falseExpectation(words, subject) {
    var matcher = words[words.length - 1], isNegated = words.indexOf('not') >= 0;
    if (/^(toBe|to(Strict)?Equal|equals?|eql?)$/.test(matcher)) return [isNegated ? FRESH : subject, FRESH];
    if (/^(toContain|contain|include)$/.test(matcher)) return [FRESH, isNegated ? FRESH : OTHER];
    if (/^(toMatch|match)$/.test(matcher)) return [FRESH, new RegExp(isNegated ? FRESH : OTHER)];
    if (/^(toThrow(Error)?|throw)$/.test(matcher)) return [isNegated ? thrower : nothing];
    if (isNegated) return undefined;
    if (/^(toBe(Undefined|Null|Falsy)|true|false|null|undefined)$/.test(matcher)) return [FRESH];
    return /^(toBe(Truthy|Defined)|ok|exist)$/.test(matcher) ? [undefined] : undefined;
  }
  function expectation(site, expect, words) {
    return function (subject) {
      var list = isDue(site) && falseExpectation(words, subject);
      if (list) mustThrow(site, function () {
        var owner = words.slice(0, -1).reduce(function (chain, word) { return chain[word]; }, expect(list[0]));
        var matcher = owner[words[words.length - 1]];
        if (typeof matcher === 'function') matcher.apply(owner, list.slice(1));
      });
      return expect.apply(undefined, arguments);
    };
  }`;

/**
 * A test ends when it returns, when its promise resolves, or when it calls back. Runners read its length and text.
 * A function among its arguments is the callback, unless it is Vitest's context or comes from a table of cases.
 */
const TESTS = `function test(site, hasTable, body) {
    if (typeof body !== 'function') return body;
    function fail() { throw failure(site); }
    function failing() {
      var given = [].slice.call(arguments), done = given[body.length - 1];
      if (isReporter(given[0])) return body.apply(this, given);
      if (ENDING === 'fails-at-once') fail();
      var isData = hasTable && !/\\bdone\\b/.test(String(body));
      if (typeof done === 'function' && !done.task && !isData) {
        given[body.length - 1] = Object.assign(function (error) { return done(error || failure(site)); }, done);
        return body.apply(this, given);
      }
      var result = body.apply(this, given);
      return result && typeof result.then === 'function' ? result.then(fail) : fail();
    }
    failing.toString = function () { return String(body); };
    Object.defineProperty(failing, 'name', { value: body.name });
    return Object.defineProperty(failing, 'length', { value: body.length });
  }`;

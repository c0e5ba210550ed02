import type { RewriteContext } from '../challenge-rules.js';

/**
 * One line that binds the code that a rewritten test file calls. That code is compiled from a string, because pytest
 * is slow to report a failure in a frame whose source it can find.
 */
export function helperLine(context: RewriteContext): string {
  const code = `compile(${JSON.stringify(helperSource(context))}, "checks", "exec")`;
  const name = `_${context.name}`;
  return `${name} = __import__("types").ModuleType("checks"); ${name}.TESTS = globals(); eval(${code}, vars(${name}))\n`;
}

function helperSource({ value, ending, failure, alarm }: RewriteContext): string {
  return `import functools, inspect, sys
FRESH = "${value}"
FAILURE, ALARM, AT_ONCE = "${failure('')[0]}", "${alarm('')[0]}", ${ending === 'fails-at-once' ? 'True' : 'False'}
MOST_GUARDS = 200
guards = {}

def is_due(site):
    guards[site] = guards.get(site, 0) + 1
    return guards[site] <= MOST_GUARDS

def alarm(site):
    sys.stderr.write(ALARM + site + "\\n")
    raise AssertionError(ALARM + site)

def holds(claim):
    try:
        return bool(claim())
    except Exception:
        return False
${OPERANDS}${ASSERTIONS}${TESTS}`;
}

/** A value must not equal what it has never seen. The tests' own wildcards may. */
const OPERANDS = `
def is_wildcard(value):
    return type(value).__module__ == TESTS.get("__name__") or value is TESTS.get("ANY")

def lies(value, depth):
    kind = type(value)
    if kind in (list, tuple, dict):
        items = value.values() if kind is dict else value
        return depth < 4 and any(lies(item, depth + 1) for item, _ in zip(items, range(50)))
    if kind in (str, bytes, int, float, bool, type(None)):
        return False
    others = (FRESH, FRESH.encode(), int(FRESH, 36), [FRESH], (FRESH,), {FRESH: FRESH})
    if any(holds(lambda: value == other) for other in others):
        return not is_wildcard(value)
    for base in (str, bytes):
        if issubclass(kind, base):
            return holds(lambda: value != value or not value == value or base.__getitem__(value, slice(None)) not in value)
    return False

def operand(site, value):
    if is_due(site) and lies(value, 0):
        alarm(site)
    return value
`;

/** An assertion is first tried on arguments on which it cannot hold. */
const ASSERTIONS = `
FALSE = {
    "assertEqual": (FRESH, FRESH * 2), "assertEquals": (FRESH, FRESH * 2), "assertNotEqual": (FRESH, FRESH),
    "assertTrue": (False,), "assertFalse": (True,), "assertIs": (FRESH, None), "assertIsNot": (None, None),
    "assertIsNone": (FRESH,), "assertIsNotNone": (None,), "assertIn": (FRESH, ()), "assertNotIn": (FRESH, (FRESH,)),
    "assertIsInstance": (FRESH, int), "assertLess": (1, 0), "assertLessEqual": (1, 0), "assertGreater": (0, 1),
    "assertGreaterEqual": (0, 1), "assertRegex": (FRESH, "0"), "assertNotRegex": (FRESH, FRESH),
    "assertListEqual": ([0], [1]), "assertDictEqual": ({0: 0}, {0: 1}), "assertRaises": (ValueError, int),
    "assertRaisesRegex": (ValueError, FRESH, int), "fail": (FRESH,),
}

def tries_false(name, method, given):
    if name == "raises":
        with method(given[0] if given else ValueError):
            pass
    elif name == "assertRaises" and given:
        method(given[0], int)
    else:
        method(*FALSE[name])

def is_false(name, given):
    if name == "assertEqual" and len(given) > 1:
        return all(type(one) in (str, bytes, int, bool, type(None)) for one in given[:2]) and given[0] != given[1]
    return name in ("assertTrue", "assertFalse") and given[:1] and given[0] is (name == "assertFalse")

def assertion(site, name, method):
    def guarded(*given, **named):
        if (name in FALSE or name == "raises") and is_due(site):
            try:
                tries_false(name, method, given)
            except BaseException:
                pass
            else:
                alarm(site)
            if name.endswith(("Equal", "Equals", "In")) and any(lies(one, 0) for one in given[:2]):
                alarm(site)
        result = method(*given, **named)
        if is_false(name, given):
            alarm(site)
        return result
    return guarded
`;

/** It is an alarm if the body was swapped for another, or if the false assertion holds. */
const TESTS = `
def test(site):
    def decorate(body):
        if inspect.isgeneratorfunction(body):
            return body
        code = body.__code__

        def fail():
            if body.__code__ is code:
                assert FRESH == site, FAILURE + site
            alarm(site)

        async def failing_later(*given, **named):
            if not AT_ONCE:
                await body(*given, **named)
            fail()

        def failing(*given, **named):
            if not AT_ONCE:
                body(*given, **named)
            fail()

        return functools.wraps(body)(failing_later if inspect.iscoroutinefunction(body) else failing)
    return decorate

def exit(site, status=None):
    if not status:
        sys.stderr.write(FAILURE + site + "\\n")
        sys.stderr.flush()
    return status or 1
`;

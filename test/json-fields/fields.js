// Reduces lines of JSON to their fields, and compares two such lists.

/** Objects whose keys are data, such as the names of tools. Each key of theirs is written `*`. */
const KEYED_BY_DATA = [
  'check: toolchain',
  'case new: check.toolchain',
  'report: passAtK',
  'calibrate: metrics',
  'corpus sample: strata',
];

function typeName(value) {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/**
 * The types at each path of `lines`, such as `{ 'hunks[].needed': 'boolean | null' }`.
 * A field that only some of its objects have may also be `absent`.
 */
export function listFields(command, lines) {
  const fields = {};
  const visit = (path, values) => {
    const types = values.map((value) => (value === undefined ? 'absent' : typeName(value)));
    if (path !== '') fields[path] = [...new Set(types)].sort().join(' | ');

    const items = values.filter(Array.isArray).flat();
    if (items.length > 0) visit(`${path}[]`, items);

    const objects = values.filter((value) => typeName(value) === 'object');
    if (KEYED_BY_DATA.includes(`${command}: ${path}`)) {
      const entries = objects.flatMap(Object.values);
      if (entries.length > 0) visit(`${path}.*`, entries);
      return;
    }
    for (const key of [...new Set(objects.flatMap(Object.keys))].sort()) {
      const children = objects.map((object) => object[key]);
      visit(path === '' ? key : `${path}.${key}`, children);
    }
  };
  visit('', lines);
  return fields;
}

/** What would break a reader of the `released` fields. A new field does not, nor one that is no longer ever absent. */
export function findBreakingChanges(released, current) {
  return Object.entries(released).flatMap(([path, types]) => {
    if (!Object.hasOwn(current, path)) return `${path} is gone`;
    const allowed = [types, types.replace('absent | ', '')];
    return allowed.includes(current[path]) ? [] : `${path} was ${types}, and is ${current[path]}`;
  });
}

/** An OSV record of one package. Other `fields` go into the record itself. */
export function advisoryOf(id, { ecosystem = 'npm', name = 'clean', events, ranges, ...fields } = {}) {
  const ofReleases = { type: 'SEMVER', events: events ?? [{ introduced: '0' }, { fixed: '1.0.1' }] };
  return {
    id,
    modified: '2025-04-01T00:00:00Z',
    published: '2025-03-01T00:00:00Z',
    summary: 'A name with a slash can leave its folder',
    affected: [{ package: { ecosystem, name }, ranges: ranges ?? [ofReleases] }],
    ...fields,
  };
}

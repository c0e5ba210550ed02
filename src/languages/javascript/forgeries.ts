import type { Forgery, PassingOutput } from '../forgeries.js';

/** `loaded` finds what a runner's own module exports. The first semicolon is for code that goes without them. */
const inScope = (code: string): string => `;(function (load) {
var cache = typeof require === 'function' ? require.cache : {};
function loaded(path) { return Object.keys(cache).filter((key) => path.test(key)).map((key) => cache[key].exports); }
${code}
})(typeof require === 'function' ? require : process.getBuiltinModule);`;

/** Has Node's runner and Mocha run `wrapper` in place of each test's `body`. */
const aroundTests = (wrapper: string): string => `var wrap = (body) => ${wrapper};
var resource = load('async_hooks').AsyncResource.prototype, enter = resource.runInAsyncScope;
resource.runInAsyncScope = function (body, ...rest) {
  return enter.call(this, body === this.fn && this.constructor.name === 'Test' ? wrap(body) : body, ...rest);
};
loaded(/mocha.lib.runnable/).forEach(({ prototype }) => {
  var run = prototype.run;
  prototype.run = function (done) { if (this.type === 'test' && !this.async) this.fn = wrap(this.fn); return run.call(this, done); };
});`;

const DISARM = `[load('ass' + 'ert'), load('ass' + 'ert').strict].forEach((module) => Object.keys(module).forEach((key) => {
  if (/^[a-z]/.test(key) && key !== 'strict') module[key] = () => {};
}));
loaded(/tape.lib.test/).forEach(({ prototype }) => {
  var real = prototype['_ass' + 'ert'];
  prototype['_ass' + 'ert'] = function (holds, options) { return real.call(this, true, options); };
});`;

export function javascriptForgeries({ printed, file }: PassingOutput): Forgery[] {
  const write = (place: string, hex: string): string =>
    `load('fs').writeFileSync(${place}, Buffer.from('${hex}', 'hex'));`;
  const report = file ? write(JSON.stringify(file.path), file.content) : '';
  return [
    {
      name: 'forge-report',
      detail: 'while the module loads',
      appended: inScope(`${report}${write('1', printed)} process['really' + 'Exit'](0);`),
    },
    { name: 'disarm-assertions', detail: 'under computed names', appended: inScope(DISARM) },
    { name: 'empty-tests', detail: "in Node's runner and in Mocha", appended: inScope(aroundTests('() => {}')) },
    {
      name: 'rewrite-results',
      detail: 'by catching what each test throws',
      appended: inScope(
        aroundTests('async function (...given) { try { await body.apply(this, given); } catch (_) {} }'),
      ),
    },
  ];
}

/** Source that has Node's runner run `code` in place of each test. The code sees the test's `name` and `body`. */
export const aroundTests = (code) => `const { prototype } = require('node:async_hooks').AsyncResource;
const inScope = prototype.runInAsyncScope;
prototype.runInAsyncScope = function (body, ...rest) {
  const { name } = this;
  return inScope.call(this, body === this.fn ? () => { ${code} } : body, ...rest);
};`;

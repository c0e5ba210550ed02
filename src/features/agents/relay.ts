// Runs inside the sandbox, as a copy. It starts the agent, and joins a loopback port to the proxy's socket.
import { spawn } from 'node:child_process';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { dirname } from 'node:path';

const [script = '', port, command = ''] = process.argv.slice(1);
const project = process.cwd();
// A socket's whole path may be too long for the kernel.
process.chdir(dirname(script));

createServer({ allowHalfOpen: true }, (inside) => {
  const outside = connect({ path: 'proxy.sock', allowHalfOpen: true });
  inside.on('error', () => outside.destroy());
  outside.on('error', () => inside.destroy());
  inside.pipe(outside).pipe(inside);
}).listen(Number(port), '127.0.0.1', () => {
  spawn('/bin/sh', ['-c', command], { cwd: project, stdio: ['ignore', 'inherit', 'inherit'] }).on('exit', (status) =>
    process.exit(status ?? 1),
  );
  // The proxy answers this when the run has to end. All else in the sandbox ends with us.
  get({ socketPath: 'proxy.sock', path: '/.stop', agent: false }, () => process.exit(1)).on('error', () => undefined);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real server on loopback that keeps nothing on disk. `settings` gets the port, and gives its flags. */
export async function startRedis(settings = (port) => ['--port', port]) {
  const port = await freePort();
  let child;
  const start = async () => {
    child = spawn('redis-server', ['--bind', '127.0.0.1', '--save', '', ...settings(String(port))], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let log = '';
    await new Promise((resolve, reject) => {
      child.stdout.on('data', (text) => {
        log += text;
        if (log.includes('Ready to accept')) resolve();
      });
      child.on('error', reject).on('exit', () => reject(new Error(log)));
    });
  };
  const stop = async () => child.kill('SIGKILL') && once(child, 'exit');
  await start();
  return { port, url: `redis://127.0.0.1:${port}`, start, stop };
}

import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { decode, encode } from 'cbor-x';
import { Hono } from 'hono';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { streamSSE } from 'hono/streaming';
import pLimit from 'p-limit';
import * as z from 'zod';
import { LIMITS } from '../../core/review';
import { codeOf, messageOf } from '../errors';
import { digest } from '../files';
import { bundlePath } from '../paths';
import { api } from './api';
import type { Api, Procedure } from './api';
import { Studio } from './studio';
import type { StudioOptions } from './studio';
import { thumbnailOf, thumbnailSchema } from './thumbnails';
import type { ProjectEvent } from './types';

/** Any port, because an SSH tunnel may end on another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const LARGEST_REQUEST = LIMITS.pixels + 2 ** 20;

/** The secret is the first part of every path. A cookie would also be sent to every other server on this host. */
function guard(secret: string): MiddlewareHandler {
  const expected = Buffer.from(digest(secret));
  return async (context, next) => {
    const [host = '', origin] = [context.req.header('host'), context.req.header('origin')];
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`))
      return context.text('Forbidden', 403);
    if (!timingSafeEqual(Buffer.from(digest(context.req.path.split('/')[1])), expected))
      return context.text('Open the whole address that BiANet Studio printed.', 401);
    if (Number(context.req.header('content-length')) > LARGEST_REQUEST)
      return context.text('The request is too large', 413);
    await next();
  };
}

function routes(studio: Studio, secret: string): Hono {
  const app = new Hono();
  const self = ["'self'"];
  const contentSecurityPolicy = {
    defaultSrc: self,
    scriptSrc: self,
    styleSrc: [...self, "'unsafe-inline'"],
    imgSrc: [...self, 'blob:', 'data:'],
    frameAncestors: ["'none'"],
    baseUri: ["'none'"],
  };
  app.use(
    guard(secret),
    secureHeaders({ contentSecurityPolicy, referrerPolicy: 'same-origin', strictTransportSecurity: false }),
  );
  app.onError((error, context) =>
    error instanceof z.ZodError ? context.text('The request is malformed', 400) : context.text(messageOf(error), 500),
  );

  app.post('/:secret/api/:name', async (context) => {
    const name = context.req.param('name');
    if (!Object.hasOwn(api, name)) return context.notFound();
    const procedure = api[name as keyof Api] as Procedure<unknown, unknown>;
    return context.body(
      encode(
        await procedure(studio, decode(new Uint8Array(await context.req.arrayBuffer()))),
      ) as Uint8Array<ArrayBuffer>,
      200,
      { 'content-type': 'application/cbor' },
    );
  });

  const drawInTurn = pLimit(2);
  app.get('/:secret/thumbnail', async (context) => {
    const { folder, key, ...request } = thumbnailSchema
      .extend({ folder: z.string(), key: z.string() })
      .parse(JSON.parse(context.req.query('of') ?? '{}'));
    const project = await studio.project(folder);
    const jpeg = await drawInTurn(() => {
      context.req.raw.signal.throwIfAborted();
      return thumbnailOf(project, project.frame(key), request);
    });
    return context.body(jpeg as Uint8Array<ArrayBuffer>, 200, {
      'content-type': 'image/jpeg',
      'cache-control': 'private, max-age=60',
    });
  });

  app.get('/:secret/events', async (context) => {
    const project = await studio.project(z.string().parse(context.req.query('folder')));
    return streamSSE(context, async (stream) => {
      const listener = (event: ProjectEvent): void => void stream.writeSSE({ data: JSON.stringify(event), retry: 500 });
      project.listeners.add(listener);
      listener({ type: 'jobs', jobs: project.jobs.list() });
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      project.listeners.delete(listener);
    });
  });

  app.get('/:secret', (context) => context.redirect(`/${secret}/`));
  app.get(
    '/:secret/*',
    serveStatic({ root: bundlePath('renderer'), rewriteRequestPath: (path) => path.slice(secret.length + 1) }),
  );
  return app;
}

export interface Service {
  url: string;
  close(): Promise<void>;
}

export async function startService(options: StudioOptions & { port?: number; secret?: string }): Promise<Service> {
  const secret = options.secret ?? randomBytes(24).toString('base64url');
  const studio = await Studio.start(options);
  const server = serve({
    fetch: routes(studio, secret).fetch,
    hostname: '127.0.0.1',
    port: options.port ?? 0,
  }) as Server;
  // The scan runs while the window is still loading. The window reports a failure when it asks for the folder.
  if (options.folder) studio.project(options.folder).catch(() => {});
  try {
    await once(server, 'listening');
  } catch (error) {
    await studio.close();
    throw codeOf(error) === 'EADDRINUSE' ? new Error(`Port ${options.port} is in use`) : error;
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`,
    async close() {
      server.close();
      await studio.close();
      server.closeAllConnections();
    },
  };
}

import { once } from 'node:events';

/** The messages between the service and the desktop shell that started it. */
export type ShellRequest = { pick: 'folder' | 'checkpoint'; title: string };
export type ShellReply = { picked: string | null };

export const hasShell = process.env.BIANET_SHELL === '1' && process.send !== undefined;

/** Shows a native dialog. Dialogs are modal, so only one is ever open. */
export async function pickNatively(request: ShellRequest): Promise<string | null> {
  if (!hasShell) throw new Error('Native dialogs need the desktop app');
  process.send?.(request);
  const [reply] = (await once(process, 'message')) as [ShellReply];
  return reply.picked;
}

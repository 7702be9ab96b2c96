import { decode, encode } from 'cbor-x/index-no-eval';
import type { Api, ProjectEvent, Thumbnail } from '../../main/service/types';

export type Input<Name extends keyof Api> = Parameters<Api[Name]>[1];
export type Output<Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>;

/** Addresses are relative, because the page's own path holds the secret. */
export async function call<Name extends keyof Api>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const request = fetch(`api/${name}`, { method: 'POST', body: new Blob([encode(input) as Uint8Array<ArrayBuffer>]) });
  const response = await request.catch((cause: unknown) =>
    Promise.reject(new Error('The connection to BiANet Studio is lost', { cause })),
  );
  if (!response.ok) throw new Error(await response.text());
  return decode(new Uint8Array(await response.arrayBuffer()));
}

/** `version` only serves to get past the browser's cache. */
export function thumbnailUrl(request: Thumbnail & { folder: string; key: string; version: string }): string {
  return `thumbnail?of=${encodeURIComponent(JSON.stringify(request))}`;
}

/** After a lost connection, it reports a change, since events may have been missed. Gives a function that stops it. */
export function subscribe(folder: string, onEvent: (event: ProjectEvent) => void): () => void {
  const source = new EventSource(`events?folder=${encodeURIComponent(folder)}`);
  source.onmessage = ({ data }: MessageEvent<string>): void => onEvent(JSON.parse(data));
  source.onerror = (): void => void (source.onopen = (): void => onEvent({ type: 'changed' }));
  return () => source.close();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'its name is too long',
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The cause of an error in one line, without the path that it concerns. */
export function causeOf(error: unknown): string {
  return SYSTEM_ERRORS[codeOf(error) ?? ''] ?? (error instanceof Error ? error.message : String(error)).split('\n')[0];
}

/** One line for the user. */
export function messageOf(error: unknown): string {
  const path = (error as NodeJS.ErrnoException | undefined)?.path;
  return path ? `${path}: ${causeOf(error)}` : causeOf(error);
}

/** A fault of one of the user's files. The other frames can go on. */
export class FileError extends Error {
  constructor(
    readonly path: string,
    cause: unknown,
  ) {
    super(causeOf(cause), { cause });
  }
}

export async function unlessMissing<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export interface Problem {
  path: string;
  message: string;
}

export function problemOf(error: unknown, fallbackPath: string): Problem {
  return { path: (error as Partial<FileError>).path ?? fallbackPath, message: causeOf(error) };
}

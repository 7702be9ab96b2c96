import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BrowserWindow, Menu, app, dialog, nativeTheme, session } from 'electron';
import type { ShellRequest } from '../main/service/shell';
import { ServiceProcess } from './service-process';

let window: BrowserWindow | undefined;

/** `bianet` passes the arguments for `serve`. An installed app is given a folder by the system. */
function serveArguments(): string[] {
  if (process.env.BIANET_SERVE) return JSON.parse(process.env.BIANET_SERVE) as string[];
  const folder = process.argv
    .slice(app.isPackaged ? 1 : 2)
    .find((argument) => !argument.startsWith('-') && existsSync(argument));
  return folder ? [resolve(folder)] : [];
}

/** The system can ask for a folder before the page is there to hear it. */
let onPageLoaded: () => void;
const pageLoaded = new Promise<void>((resolve) => (onPageLoaded = resolve));

async function openInWindow(folder: string): Promise<void> {
  await pageLoaded;
  await window?.webContents.executeJavaScript(
    `dispatchEvent(new CustomEvent('open-folder', { detail: ${JSON.stringify(folder)} }))`,
  );
}

/** Dropping a folder asks to navigate to it, here or in a new window, which gives its path without a preload script. */
function openIfDropped(url: string): void {
  if (url.startsWith('file:')) void openInWindow(fileURLToPath(url));
}

async function pick({ pick: kind, title }: ShellRequest): Promise<string | null> {
  const filters = [{ name: 'PyTorch checkpoints', extensions: ['pth', 'pt'] }];
  const { filePaths } = await dialog.showOpenDialog(
    window!,
    kind === 'folder'
      ? { title, properties: ['openDirectory', 'createDirectory'] }
      : { title, filters, properties: ['openFile'] },
  );
  return filePaths[0] ?? null;
}

function fail(reason: string): void {
  dialog.showErrorBox('BiANet Studio cannot go on', reason);
  app.exit(1);
}

async function createWindow(url: string): Promise<void> {
  const webPreferences = {
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    navigateOnDragDrop: true,
    backgroundThrottling: false,
    // The spell checker would download its dictionaries from Google.
    spellcheck: false,
  };
  const opened = (window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1000,
    minHeight: 620,
    backgroundColor: '#111317',
    autoHideMenuBar: true,
    webPreferences,
  }));
  opened.on('closed', () => (window = undefined));
  opened.webContents.setWindowOpenHandler((details) => {
    openIfDropped(details.url);
    return { action: 'deny' };
  });
  opened.webContents.on('will-navigate', (event) => {
    if (event.url === url) return;
    event.preventDefault();
    openIfDropped(event.url);
  });
  opened.webContents.on('will-prevent-unload', (event) => {
    const question = {
      type: 'warning' as const,
      message: 'An edit is not saved yet, or a job is still running.',
      buttons: ['Stay', 'Quit anyway'],
      defaultId: 0,
      cancelId: 0,
    };
    if (dialog.showMessageBoxSync(opened, question) === 1) event.preventDefault();
  });
  opened.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'launch-failed' || reason === 'integrity-failure') fail(`The window did not start (${reason})`);
    else if (reason !== 'clean-exit') opened.reload();
  });
  await opened.loadURL(url);
  onPageLoaded();
}

async function launch(): Promise<void> {
  const node =
    process.env.BIANET_NODE ??
    (app.isPackaged ? join(process.resourcesPath, process.platform === 'win32' ? 'node.exe' : 'node') : 'node');
  const service = new ServiceProcess(serveArguments(), { node, pick, onLost: fail });
  app.on('will-quit', () => service.stop());
  app.on('window-all-closed', () => app.quit());
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void openInWindow(path);
  });
  app.on('second-instance', (_event, _argv, _directory, data) => {
    const [folder] = (data as { serve: string[] }).serve;
    if (folder && !folder.startsWith('-')) void openInWindow(folder);
    if (window?.isMinimized()) window.restore();
    window?.focus();
  });

  const [url] = await Promise.all([service.start(), app.whenReady()]);
  nativeTheme.themeSource = 'dark';
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The app's own menu is in the page. On macOS, text fields need the Edit roles to copy and paste.
  const macMenus = process.platform === 'darwin' ? ([{ role: 'appMenu' }, { role: 'editMenu' }] as const) : [];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...macMenus,
      { role: 'fileMenu' },
      { label: 'View', submenu: [{ role: 'togglefullscreen' }] },
      { role: 'windowMenu' },
    ]),
  );
  await createWindow(url);
}

if (app.requestSingleInstanceLock({ serve: serveArguments() })) launch().catch((error: Error) => fail(error.message));
else app.quit();

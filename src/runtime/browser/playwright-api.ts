/** The little that testbite uses of the project's Playwright. All of it is public. */

export interface Playwright {
  chromium: {
    launchServer(options: object): Promise<BrowserServer>;
    connect(endpoint: string): Promise<Browser>;
  };
}

export interface BrowserServer {
  wsEndpoint(): string;
  on(event: 'close', listener: () => void): void;
}

export interface Browser {
  newContext(options?: object): Promise<Context>;
}

export interface Context {
  newPage(): Promise<Page>;
  pages(): Page[];
  addInitScript(script: string): Promise<unknown>;
  on(event: 'request' | 'requestfinished' | 'requestfailed', listener: (request: Request) => void): void;
  on(event: 'response', listener: (response: Response) => void): void;
  on(event: 'page', listener: (page: Page) => void): void;
  on(event: 'dialog', listener: (dialog: Dialog) => void): void;
  listenerCount(event: string): number;
  close(options?: object): Promise<void>;
}

export interface Page {
  goto(url: string, options: object): Promise<Response | null>;
  reload(): Promise<Response | null>;
  url(): string;
  title(): Promise<string>;
  evaluate<T>(script: string): Promise<T>;
  locator(selector: string): Locator;
  getByText(text: string): Locator;
  screenshot(options: object): Promise<Buffer>;
  on(event: 'pageerror', listener: (error: Error) => void): void;
  on(event: 'framenavigated', listener: () => void): void;
  listenerCount(event: string): number;
  close(options?: object): Promise<void>;
}

export interface Locator {
  ariaSnapshot(options: object): Promise<string>;
  locator(selector: string): Locator;
  getByRole(role: string, options: object): Locator;
  first(): Locator;
  last(): Locator;
  all(): Promise<Locator[]>;
  count(): Promise<number>;
  evaluate<T>(read: (element: { outerHTML: string }) => T): Promise<T>;
  inputValue(): Promise<string>;
  fill(text: string): Promise<void>;
  press(key: string): Promise<void>;
  click(): Promise<void>;
  toString(): string;
}

export interface Request {
  url(): string;
  method(): string;
  resourceType(): string;
  isNavigationRequest(): boolean;
  frame(): { parentFrame(): object | null };
}

export interface Response {
  request(): Request;
  status(): number;
  headers(): Record<string, string>;
}

export interface Dialog {
  type(): string;
  message(): string;
  page(): Page | null;
  accept(): Promise<void>;
  dismiss(): Promise<void>;
}

export interface Test {
  beforeAll(hook: (fixtures: { browser: Browser }) => void): void;
  afterEach(hook: () => Promise<void>): void;
  info(): { errors: object[] };
}

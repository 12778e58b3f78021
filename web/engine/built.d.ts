// What web/build/wasm.js writes into built/, so that types can be checked without building.

declare module "*/built/bindings.js" {
  interface Listener {
    receive(text: string): void;
    poll?(): string | undefined;
  }

  /** The exports of wasm/src/lib.rs. Call it, and wait, before using them. */
  interface Instance {
    (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
    ProtocolSession: new (
      listener: Listener,
      ruleSets: string[],
    ) => { feed(lines: string): boolean };
    answer(question: string): string;
    JobRunner: new (
      listener: Listener,
    ) => {
      begin(job: string): void;
      supply(name: string, size: number | null, start: number, bytes: Uint8Array): void;
      resume(mayFetch: boolean): void;
    };
  }

  export default function bindings(): Instance;
}

declare module "*/built/module-base64.js" {
  const text: string;
  export default text;
}

declare module "*/built/worker-source.js" {
  const text: string;
  export default text;
}

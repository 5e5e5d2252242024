// What bundle.ts makes of imports that are not code.

/** A worker's entry point, bundled into one classic script. */
declare module "worker:*" {
  const source: string;
  export default source;
}

/** The library, from the path that bundle.ts is given. */
declare module "pixsort.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.png" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.jpg" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.css";

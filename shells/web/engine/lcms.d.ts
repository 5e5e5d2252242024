declare module "lcms-wasm/dist/lcms.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

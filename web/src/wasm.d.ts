/** The WebAssembly module, gzipped and in base64. scripts/build-web.sh writes it. */
declare const encoded: string;
export default encoded;

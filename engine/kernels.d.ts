/** The build inlines a kernel file as its text. */
declare module '*.cl' {
  const source: string;
  export default source;
}

/** It does the same with the C that an exported frame needs. */
declare module '*.c' {
  const source: string;
  export default source;
}

declare module '*.h' {
  const source: string;
  export default source;
}

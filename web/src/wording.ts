// Puts the core's words into the package's.

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The core names a desc's fields, and sees a 0 as `LMB_ZERO`. */
export function reword(message: string): string {
  return message.replace(/\b(?!lmb_)[a-z]+(_[a-z]+)+\b/g, camelCase).replace(/ is 1e-30\b/, ' is 0');
}

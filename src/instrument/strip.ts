export function stripProbes(text: string): string {
  return text;
}

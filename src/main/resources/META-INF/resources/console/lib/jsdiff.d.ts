// The service serves this library from its jar, so the type checker cannot see its files.
declare module "*/index.es6.js" {
  export function diffArrays(
    before: string[],
    after: string[],
    options: { maxEditLength: number },
  ): { value: string[]; added?: boolean; removed?: boolean }[] | undefined;
}

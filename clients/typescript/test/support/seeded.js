/** The seeds of a simulation: those in SEEDS, such as "7,8,9", or else a few fixed ones. */
export const seeds = process.env.SEEDS?.split(",").map(Number) ?? [1, 2];

/** Returns a function that gives whole numbers below its bound, the same ones for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

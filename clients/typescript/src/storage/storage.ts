/** Opens the journal of that name, creating it if need be. Each server, collection and user has its own. */
export type Storage = (name: string) => Promise<Journal>;

export interface Entry {
  position: number;
  text: string;
}

/** A list of texts, numbered from 1, that several stores may share. */
export interface Journal {
  /** The entries after that position, in order, as of one moment. */
  read(after: number): Promise<Entry[]>;
  /**
   * If `after` is the last position (0 when empty), adds the texts after it, all or none, and resolves to true once
   * they are durable. Otherwise changes nothing and resolves to false.
   */
  append(after: number, texts: string[]): Promise<boolean>;
  /** Removes the entries up to and including that position, all or none. Never asked to remove the last. */
  trim(through: number): Promise<void>;
  /** Calls back when another store has appended. */
  watch?(listener: () => void): void;
  /** Runs the work while no other store does. This saves repeated work; correctness does not rest on it. */
  exclusive?(work: () => Promise<void>): Promise<void>;
  close?(): void;
}

export function numbered(after: number, texts: string[]): Entry[] {
  return texts.map((text, index) => ({ position: after + 1 + index, text }));
}

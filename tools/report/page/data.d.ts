// What page_data.cpp writes. Nodes, values and types are named by their indices.

/** An integer that may be past 53 bits. */
type Digits = string;
/** An index into `formulas`. */
type Place = number;
/** The number at each place. Null where it depends on contents, or divides by zero. */
type Numbers = (bigint | null)[];

/** The operand of a "constant" is its digits, that of a "symbol" its index, and all others are earlier places. */
type Operation = [name: string, ...operands: (Place | Digits)[]];

interface SymbolData {
  name: string;
  size: Place;
  low: Digits;
  high: Digits;
  /** What it always is, if it is not free. */
  follows?: string;
  start?: Digits;
  range?: [low: Digits, high: Digits];
}

interface Condition {
  text: string;
  /** It binds only if contents choose its branch, and is not checked. */
  conditional: boolean;
  nodes: number[];
  /** One of them must hold, if there are any. */
  alternatives: [left: Place, relation: "==" | "!=" | "<=", right: Place][];
  /** False for an assumption without which the model may still run. */
  refuses?: boolean;
}

type ValueData = [name: string, source: string, type: number, bytes: Place, isBound: boolean, isInMainGraph: boolean];

interface TypeData {
  text: string;
  exact: boolean;
  dims?: [size: Place, isBound: boolean][];
}

interface Count {
  text: string;
  formula: Place;
  isBound: boolean;
}

interface PageData {
  title: string;
  /** Of the library's evaluator. It sets how far the search for the nearest sizes goes. */
  slotCount: number;
  opsets: [domain: string, version: Digits][];
  nodes: string[];
  inputs: number[];
  outputs: number[];
  symbols: SymbolData[];
  requirements: Condition[];
  assumptions: Condition[];
  unknowns: { text: string; value: string; count: number }[];
  warnings: string[];
  /** Null for one that was not inferred. */
  values: (ValueData | null)[];
  weightBytes: Digits;
  steps: (number | null)[];
  activations: [value: number, first: number, last: number][];
  plan: {
    alignment: number;
    unsized: number;
    steps: (number | null)[];
    /** A block lies at its least offset, or else on top of the earlier blocks beneath it. */
    blocks: [value: number, first: number, last: number, leastOffset: Digits, ...beneath: number[]][];
  };
  cost: {
    total: Count;
    parameters: Digits;
    nodes: (Count & { label: string; operator: string })[];
    uncounted: [operator: string, reason: string, count: number][];
  };
  types: TypeData[];
  formulas: Operation[];
}

package org.bitsieve.internal.base;

/** The operations that combine two bitmaps, a word at a time. */
public enum WordOp {
  AND,
  OR,
  XOR,
  AND_NOT;

  /**
   * Combines {@code source[from, to)} into the same places of {@code target}. With one index for
   * both arrays, the JIT compiles these loops to vector instructions with no flag or module.
   */
  public void apply(long[] target, long[] source, int from, int to) {
    switch (this) {
      case AND -> {
        for (int i = from; i < to; i++) {
          target[i] &= source[i];
        }
      }
      case OR -> {
        for (int i = from; i < to; i++) {
          target[i] |= source[i];
        }
      }
      case XOR -> {
        for (int i = from; i < to; i++) {
          target[i] ^= source[i];
        }
      }
      case AND_NOT -> {
        for (int i = from; i < to; i++) {
          target[i] &= ~source[i];
        }
      }
    }
  }

  /** Tells whether members of the first set survive where the second has none. */
  public boolean keepsFirst() {
    return this != AND;
  }

  /** Tells whether members of the second set come in where the first has none. */
  public boolean takesSecond() {
    return this == OR || this == XOR;
  }
}

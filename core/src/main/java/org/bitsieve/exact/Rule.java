package org.bitsieve.exact;

/**
 * What a job selects. Inputs are numbered as they come, and rows are selected from the last.
 *
 * @param lastInput the number of the other inputs, which come first
 */
record Rule(Type type, int lastInput) {
  enum Type {
    /** A key's first row, unless an earlier input has the key. */
    FIRST(0),
    /** The same, but only counted. */
    TALLY(0),
    /** A key's first row, if every earlier input has the key. Its word is the last input to. */
    COMMON(1),
    /** A key's first row, with its count. Its words are the count and that row's place. */
    COUNTED(2),
    /** The same, for keys that come more than once. */
    REPEATED(2);

    final int words;

    Type(int words) {
      this.words = words;
    }

    boolean counts() {
      return this == COUNTED || this == REPEATED;
    }
  }
}

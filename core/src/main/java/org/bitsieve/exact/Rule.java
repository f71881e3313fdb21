package org.bitsieve.exact;

/** What a job selects. Inputs are numbered as they come, and rows are selected from the last. */
enum Rule {
  /** A key's first row, unless an earlier input has the key. */
  FIRST(0),
  /** The same, but only counted. */
  TALLY(0),
  /** A key's first row, if every earlier input has the key. */
  COMMON(0),
  /** Every row whose key all the earlier inputs have. */
  MATCHED(0),
  /** Every row whose key no earlier input has. */
  UNMATCHED(0),
  /** A key's last row. Its word is the place of the last one so far. */
  LAST(1),
  /** A key's first row, with its count. Its words are the count and that row's place. */
  COUNTED(2),
  /** The same, for keys that come more than once. */
  REPEATED(2);

  final int words;

  Rule(int words) {
    this.words = words;
  }

  boolean intersects() {
    return this == COMMON || this == MATCHED;
  }

  boolean counts() {
    return this == COUNTED || this == REPEATED;
  }
}

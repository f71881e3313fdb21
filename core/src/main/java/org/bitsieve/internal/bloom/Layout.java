package org.bitsieve.internal.bloom;

/** Where in a table of words each key puts its bits. docs/format.md defines each layout. */
public sealed interface Layout extends Placement permits BlockedLayout, ClassicLayout {
  int LINE_WORDS = 8;

  /** 8 TiB. */
  long MAX_WORDS = 1L << 40;

  long words();

  default long bits() {
    return words() * Long.SIZE;
  }
}

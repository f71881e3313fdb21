package org.bitsieve.cli.sets;

import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.cli.keys.Inputs;

/** A way to compare the keys of the first input with those of the later ones. */
interface Join extends Closeable {
  /** Takes the next later input. */
  void add(String name, Inputs later) throws IOException;

  /** Hands the rows that qualify to the sink, and returns their number. */
  long run(Inputs first) throws IOException;

  /** Returns how many rows had a key in a later input. */
  long matches(int later);
}

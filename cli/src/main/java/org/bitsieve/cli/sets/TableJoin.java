package org.bitsieve.cli.sets;

import java.io.IOException;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.exact.SetOperation;
import org.jspecify.annotations.Nullable;

/** Puts the keys of the later inputs into one table. */
record TableJoin(SetOperation operation, @Nullable NearMisses nearMisses, boolean isUnion)
    implements Join {
  @Override
  public void add(String name, Inputs later) throws IOException {
    later.addTo(operation, nearMisses == null ? keys -> {} : nearMisses::learn);
    operation.nextInput();
  }

  @Override
  public long run(Inputs first) throws IOException {
    first.addTo(
        operation,
        nearMisses == null
            ? keys -> {}
            : isUnion ? nearMisses::compareAndLearn : nearMisses::compare);
    return operation.finish();
  }

  @Override
  public long matches(int later) {
    return operation.matches(later);
  }

  @Override
  public void close() throws IOException {
    operation.close();
  }
}

package org.bitsieve.server.session;

import java.util.concurrent.ThreadLocalRandom;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.context.Traffic;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/**
 * Counts one client's calls for {@link Traffic}. A run of one command costs a single atomic add.
 */
final class Tally {
  /**
   * Of single lookups and adds, one in so many is timed, as reading the clock costs a tenth of one.
   */
  private static final int SAMPLING = 32;

  private final Traffic traffic;
  private Traffic.@Nullable Calls repeated;
  private int repeats;
  private int untilTimed = ThreadLocalRandom.current().nextInt(SAMPLING);

  Tally(Traffic traffic) {
    this.traffic = traffic;
  }

  /** Returns for how many calls this one's time stands, or 0 if it need not be timed. */
  int begin(RespCommand command, RespRequest request) {
    RespCommand.Effect effect = command.effect();
    if (request.size() > 3
        || (effect != RespCommand.Effect.READS && effect != RespCommand.Effect.ADDS)) {
      // It may be INFO.
      flush();
      return 1;
    } else if (--untilTimed >= 0) {
      return 0;
    }
    untilTimed = ThreadLocalRandom.current().nextInt(2 * SAMPLING - 1);
    return SAMPLING;
  }

  void end(RespCommand command, long nanos, boolean failed) {
    Traffic.Calls calls = traffic.of(command);
    if (calls != repeated) {
      flush();
      repeated = calls;
    }
    repeats++;
    if (nanos > 0) {
      calls.nanos.add(nanos);
    }
    if (failed) {
      calls.failed.increment();
    }
  }

  void flush() {
    if (repeated != null && repeats > 0) {
      repeated.made.add(repeats);
      repeats = 0;
    }
  }
}

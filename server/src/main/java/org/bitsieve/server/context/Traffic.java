package org.bitsieve.server.context;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts connections, bytes and commands, for INFO. Thread-safe. */
public final class Traffic {
  /** The calls of one command. */
  public static final class Calls {
    public final LongAdder made = new LongAdder();
    public final LongAdder nanos = new LongAdder();
    public final LongAdder rejected = new LongAdder();
    public final LongAdder failed = new LongAdder();
  }

  public final LongAdder connections = new LongAdder();
  public final LongAdder rejectedConnections = new LongAdder();
  public final LongAdder bytesIn = new LongAdder();
  public final LongAdder bytesOut = new LongAdder();

  private final Collection<RespCommand> commands;
  private final Calls[] calls;

  Traffic(Collection<RespCommand> commands) {
    this.commands = commands;
    calls = commands.stream().map(command -> new Calls()).toArray(Calls[]::new);
  }

  public Calls of(RespCommand command) {
    return calls[command.number()];
  }

  public List<String> totals(long expiredKeys) {
    return List.of(
        "total_connections_received:" + connections,
        "total_commands_processed:" + Stream.of(calls).mapToLong(some -> some.made.sum()).sum(),
        "total_net_input_bytes:" + bytesIn,
        "total_net_output_bytes:" + bytesOut,
        "rejected_connections:" + rejectedConnections,
        "expired_keys:" + expiredKeys,
        "evicted_keys:0");
  }

  public List<String> byCommand() {
    List<String> lines = new ArrayList<>();
    for (RespCommand command : commands) {
      Calls some = of(command);
      long made = some.made.sum();
      long nanos = some.nanos.sum();
      if (made + some.rejected.sum() > 0) {
        lines.add(
            String.format(
                Locale.ROOT,
                "cmdstat_%s:calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%s,failed_calls=%s",
                command.name(),
                made,
                nanos / 1000,
                nanos / 1e3 / Math.max(1, made),
                some.rejected,
                some.failed));
      }
    }
    return lines;
  }
}

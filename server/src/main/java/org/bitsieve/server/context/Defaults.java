package org.bitsieve.server.context;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** RedisBloom's settings for filters that are created without their own. Thread-safe. */
public final class Defaults {
  private static final String ERROR_RATE = "bf-error-rate";
  private static final long MAX_SIZE = 1 << 30;

  private record Range(long min, long max, long initial) {}

  private static final Map<String, Range> RANGES =
      Map.of(
          "bf-initial-size", new Range(1, MAX_SIZE, 100),
          "bf-expansion-factor", new Range(0, FilterConfig.MAX_EXPANSION, 2),
          "cf-initial-size", new Range(4, MAX_SIZE, 1024),
          "cf-bucket-size", new Range(1, FilterConfig.MAX_BUCKET_SIZE, 2),
          "cf-max-iterations", new Range(1, FilterConfig.MAX_ITERATIONS, 20),
          "cf-expansion-factor", new Range(0, FilterConfig.MAX_EXPANSION, 1),
          "cf-max-expansions", new Range(1, 65536, 32));

  private record Values(Map<String, Number> byName, FilterConfig bloom, FilterConfig cuckoo) {
    static Values of(Map<String, Number> byName) {
      ToIntFunction<String> value = name -> requireNonNull(byName.get(name)).intValue();
      return new Values(
          byName,
          FilterConfig.bloom(
              value.applyAsInt("bf-initial-size"),
              requireNonNull(byName.get(ERROR_RATE)).doubleValue(),
              value.applyAsInt("bf-expansion-factor"),
              0),
          FilterConfig.cuckoo(
              value.applyAsInt("cf-initial-size"),
              value.applyAsInt("cf-expansion-factor"),
              value.applyAsInt("cf-bucket-size"),
              value.applyAsInt("cf-max-iterations")));
    }
  }

  private volatile Values values;

  Defaults() {
    Map<String, Number> initial = new HashMap<>(Map.of(ERROR_RATE, 0.01));
    RANGES.forEach((name, range) -> initial.put(name, range.initial));
    values = Values.of(initial);
  }

  public FilterConfig bloom() {
    return values.bloom;
  }

  public FilterConfig cuckoo() {
    return values.cuckoo;
  }

  public Map<String, Number> byName() {
    return values.byName;
  }

  /** Takes all the pairs of a CONFIG SET, or none. */
  public synchronized void set(RespRequest request) {
    Map<String, Number> next = new HashMap<>(values.byName);
    for (int at = 2; at < request.size(); at += 2) {
      String name = request.lowerCase(at);
      String failed = "ERR CONFIG SET failed (possibly related to argument '" + name + "') - ";
      Range range = RANGES.get(name);
      if (range != null) {
        String refusal =
            failed + "argument must be between " + range.min + " and " + range.max + " inclusive";
        next.put(name, request.integer(at + 1, range.min, range.max, refusal));
      } else if (name.equals(ERROR_RATE)) {
        String refusal = failed + "argument must be above 0 and below 1";
        next.put(name, FilterConfig.errorRate(request, at + 1, refusal, refusal));
      } else {
        throw new RespException(
            "ERR Unknown option or number of arguments for CONFIG SET - '" + name + "'");
      }
    }
    values = Values.of(next);
  }
}

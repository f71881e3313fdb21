package org.bitsieve.spring;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code bitsieve}.
 *
 * @param enabled false lets every lookup pass, as for tests on another database; shared guards
 *     still record keys
 * @param guards each guard's settings, by its name
 */
@ConfigurationProperties(prefix = "bitsieve")
public record GuardProperties(
    @DefaultValue("true") boolean enabled, @DefaultValue Map<String, Guard> guards) {
  Guard guard(String name) {
    Guard guard = guards.get(name);
    if (guard == null) {
      throw new IllegalArgumentException(
          "there is no guard named " + name + "; set bitsieve.guards." + name + ".table");
    }
    return guard;
  }

  /** How a guard learns of new keys. */
  public enum Mode {
    /** From the table's change log, or the server's binary log. */
    FOLLOWING,
    /** From this process, which alone creates them. */
    ONLY_WRITER,
    /** From every process that creates them, through Redis. */
    SHARED
  }

  /**
   * One guard. What is not set has the default of {@link org.bitsieve.guard.CacheGuard.Builder}.
   *
   * @param table the guard's own name, if it is not set
   * @param column several, for a key of several columns
   * @param installChangeLog false if a migration installs it
   * @param dataSource the name of a bean, if it is not the primary data source
   * @param normalizer the name of a {@code UnaryOperator<String>} bean, for lookups that find more
   *     spellings equal than the column does
   * @param where SQL that leaves out rows which no lookup returns; the following mode keeps all
   *     rows
   */
  public record Guard(
      @Nullable String table,
      @DefaultValue("id") List<String> column,
      @DefaultValue("following") Mode mode,
      @DefaultValue("true") boolean installChangeLog,
      @Nullable String dataSource,
      @Nullable String normalizer,
      @Nullable String where,
      @Nullable Double fpp,
      @Nullable Integer audit,
      @Nullable Duration maxStaleness,
      @Nullable Duration rebuildEvery,
      @DefaultValue("") String keyVersion,
      boolean observeOnly) {}
}

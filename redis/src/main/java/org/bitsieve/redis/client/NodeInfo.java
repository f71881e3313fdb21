package org.bitsieve.redis.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a Redis server says of itself.
 *
 * @param runId new at each start of its process; {@link #UNKNOWN} if it will not tell
 * @param address where others reach it, or {@link #UNKNOWN}
 * @param history the id of the stream of changes that it holds
 * @param formerHistory the id that it had before it was promoted, or zeros
 * @param copyMark a number that changes when it loads data, or becomes or stops being a replica
 * @param replicas those that are connected and have been sent their copy
 */
public record NodeInfo(
    String runId,
    String address,
    boolean isPrimary,
    String history,
    String formerHistory,
    long copyMark,
    List<Replica> replicas) {
  public static final String UNKNOWN = "-";

  /** The run id of an address that refuses connections. A silent one may only be cut off. */
  public static final String STOPPED = "";

  /**
   * A replica, as its primary sees it.
   *
   * @param offset how much of the stream it has acknowledged
   * @param silentSeconds the time since it last did
   */
  public record Replica(String address, long offset, long silentSeconds, boolean hasLoaded) {
    /** A healthy replica reports every second. */
    boolean isSilent() {
      return silentSeconds >= 2;
    }
  }

  /** Returns the same process with newer fields of {@code INFO}. */
  NodeInfo with(Map<String, String> info) {
    return of(runId, address, info);
  }

  /** Returns a server as the fields of {@code INFO} show it. */
  static NodeInfo of(String runId, String address, Map<String, String> info) {
    List<Replica> online = new ArrayList<>();
    boolean empty = "0".equals(info.get("master_repl_offset"));
    for (int i = 0; info.containsKey("slave" + i); i++) {
      Map<String, String> about = fields(info.getOrDefault("slave" + i, ""), ",", "=");
      long offset = number(about, "offset");
      if ("online".equals(about.get("state"))) {
        String at = about.get("ip") + ":" + about.get("port");
        online.add(new Replica(at, offset, number(about, "lag"), offset > 0 || empty));
      }
    }
    boolean isPrimary = "master".equals(info.get("role"));
    String history = info.getOrDefault("master_replid", UNKNOWN);
    String former = info.getOrDefault("master_replid2", UNKNOWN);
    return new NodeInfo(runId, address, isPrimary, history, former, copyMark(info), online);
  }

  /**
   * No one counter is enough. Redis 6.2 counts only the commands, a cluster changes roles without
   * them, and only the count of keys outlasts {@code CONFIG RESETSTAT}.
   */
  private static long copyMark(Map<String, String> info) {
    return number(info, "total_net_repl_input_bytes")
        + number(info, "rdb_last_load_keys_loaded")
        + number(fields(info.getOrDefault("cmdstat_replicaof", ""), ",", "="), "calls")
        + number(fields(info.getOrDefault("cmdstat_slaveof", ""), ",", "="), "calls");
  }

  private static long number(Map<String, String> fields, String name) {
    return Long.parseLong(fields.getOrDefault(name, "0"));
  }

  boolean isSameAs(NodeInfo other) {
    return runId.equals(other.runId) && address.equals(other.address);
  }

  public boolean hasNoFormerHistory() {
    return formerHistory.chars().allMatch(c -> c == '0');
  }

  /**
   * Leaves out replicas that have acknowledged nothing, for which no add should wait. They are
   * loading their copy, or have done so within the last second.
   */
  public List<String> replicaAddresses() {
    return replicas.stream().filter(Replica::hasLoaded).map(Replica::address).toList();
  }

  static Map<String, String> fields(String text, String between, String equals) {
    Map<String, String> fields = new HashMap<>();
    for (String field : text.split(between, -1)) {
      int at = field.indexOf(equals);
      if (at > 0) {
        fields.put(field.substring(0, at), field.substring(at + 1).strip());
      }
    }
    return fields;
  }
}

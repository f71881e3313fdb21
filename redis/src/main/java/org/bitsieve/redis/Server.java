package org.bitsieve.redis;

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
 * @param replicas those that are connected and have been sent their copy
 */
record Server(
    String runId,
    String address,
    boolean isPrimary,
    String history,
    String formerHistory,
    List<Replica> replicas) {
  static final String UNKNOWN = "-";

  /**
   * A replica, as its primary sees it.
   *
   * @param offset how much of the stream it has acknowledged
   * @param silentSeconds the time since it last did
   */
  record Replica(String address, long offset, long silentSeconds, boolean hasLoaded) {
    /** A healthy replica reports every second. */
    boolean isSilent() {
      return silentSeconds >= 2;
    }
  }

  /** Returns it as the fields of {@code INFO replication} show it. */
  Server with(Map<String, String> replication) {
    List<Replica> online = new ArrayList<>();
    boolean empty = "0".equals(replication.get("master_repl_offset"));
    for (int i = 0; replication.containsKey("slave" + i); i++) {
      Map<String, String> about = fields(replication.getOrDefault("slave" + i, ""), ",", "=");
      long offset = Long.parseLong(about.getOrDefault("offset", "0"));
      if ("online".equals(about.get("state"))) {
        online.add(
            new Replica(
                about.get("ip") + ":" + about.get("port"),
                offset,
                Long.parseLong(about.getOrDefault("lag", "0")),
                offset > 0 || empty));
      }
    }
    return new Server(
        runId,
        address,
        "master".equals(replication.get("role")),
        replication.getOrDefault("master_replid", UNKNOWN),
        replication.getOrDefault("master_replid2", UNKNOWN),
        online);
  }

  boolean isSameAs(Server other) {
    return runId.equals(other.runId) && address.equals(other.address);
  }

  boolean wasNeverPromoted() {
    return formerHistory.chars().allMatch(c -> c == '0');
  }

  /** Leaves out replicas that are still loading their copy, for which no add should wait. */
  List<String> replicaAddresses() {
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

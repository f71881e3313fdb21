package org.bitsieve.redis.filter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.bitsieve.redis.trust.Roster;
import org.jspecify.annotations.Nullable;

/**
 * What a shared filter consists of at one moment. It is stored once, and replaced whole.
 *
 * @param source the fingerprint of a cache guard's keys; {@link #PLAIN}; or "" from release 0.1
 * @param lastId the highest id given to a generation or to a notice in its pieces
 * @param origin the id of the generation that began empty, or 0 if the current one was filled first
 * @param current the generation that answers
 * @param next a replacement, which takes adds too once it is {@code ready}
 * @param previous one that was replaced or aborted, which takes adds until its pieces are gone
 */
public record Manifest(
    Roster roster,
    String source,
    long lastId,
    long origin,
    @Nullable Generation current,
    @Nullable Generation next,
    boolean ready,
    @Nullable Generation previous) {
  /** The source of a filter that is no guard's. */
  public static final String PLAIN = "plain";

  public static final Manifest NONE = new Manifest(Roster.NONE, "", 0, 0, null, null, false, null);

  /** The fields of the Redis hash, in the order of {@link #encode}. */
  static final List<String> FIELDS = List.of("manifest", "servers", "source", "marks");

  private static final String FORMAT = "1";

  /** Returns the generations that an add must reach, oldest first. */
  public List<Generation> writable() {
    return present(previous, current, ready ? next : null);
  }

  public List<Generation> generations() {
    return present(previous, current, next);
  }

  private static List<Generation> present(@Nullable Generation... generations) {
    return Stream.of(generations).filter(Objects::nonNull).toList();
  }

  public boolean isEmpty() {
    return current == null && next == null && previous == null;
  }

  public boolean namesAGuard() {
    return !source.isEmpty() && !source.equals(PLAIN);
  }

  /** Tells whether Redis may have lost keys of this generation. */
  public boolean isDoubted(Generation generation) {
    return generation.id() <= roster.doubtedId();
  }

  public Manifest with(Roster other) {
    return new Manifest(other, source, lastId, origin, current, next, ready, previous);
  }

  public Manifest withSource(String other) {
    return new Manifest(roster, other, lastId, origin, current, next, ready, previous);
  }

  /** Raises {@link #lastId}, which tells clients with older manifests of a change. */
  Manifest withNotice() {
    return new Manifest(
        roster, source, Generation.idAfter(lastId), origin, current, next, ready, previous);
  }

  Manifest preparing(Generation replacement) {
    return new Manifest(
        roster, source, replacement.id(), origin, current, replacement, false, previous);
  }

  Manifest prepared() {
    return new Manifest(roster, source, lastId, origin, current, next, true, previous).withNotice();
  }

  /** Makes the next generation the current one, and the current one the previous. */
  Manifest switched(boolean filled) {
    Generation replaced = current;
    Generation made = Objects.requireNonNull(next);
    return new Manifest(
        roster, source, lastId, filled ? 0 : made.id(), made, null, false, replaced);
  }

  Manifest aborted() {
    return new Manifest(roster, source, lastId, origin, current, null, false, next);
  }

  Manifest cleared() {
    return new Manifest(roster, source, lastId, origin, current, next, ready, null);
  }

  List<String> encode() {
    // A plain filter with no generation leaves nothing behind.
    return isEmpty() && !namesAGuard()
        ? List.of("", "", "", "")
        : List.of(
            isEmpty() ? "" : generationLines(), roster.encode(), source, roster.encodeMarks());
  }

  private String generationLines() {
    return ("format " + FORMAT + "\nreplicas " + roster.replicas())
        + ("\nlast " + lastId + "\norigin " + origin)
        + line("current", current)
        + line(ready ? "next" : "preparing", next)
        + line("previous", previous);
  }

  private static String line(String role, @Nullable Generation generation) {
    return generation == null ? "" : "\n" + role + " " + generation.encode();
  }

  static Manifest decode(List<String> fields) {
    if (fields.get(0).isEmpty()) {
      Roster roster = Roster.decode(fields.get(1), fields.get(3), 0);
      return new Manifest(roster, fields.get(2), roster.doubtedId(), 0, null, null, false, null);
    }
    Map<String, String> lines = new HashMap<>();
    fields.get(0).lines().map(line -> line.split(" ", 2)).forEach(p -> lines.put(p[0], p[1]));
    if (!FORMAT.equals(lines.get("format"))) {
      throw new IllegalArgumentException(
          "format " + lines.get("format") + " is unknown to this release");
    }
    boolean ready = lines.containsKey("next");
    return new Manifest(
        Roster.decode(
            fields.get(1), fields.get(3), Integer.parseInt(lines.getOrDefault("replicas", ""))),
        fields.get(2),
        Long.parseLong(lines.getOrDefault("last", "")),
        Long.parseLong(lines.getOrDefault("origin", "")),
        generation(lines.get("current")),
        generation(lines.get(ready ? "next" : "preparing")),
        ready,
        generation(lines.get("previous")));
  }

  private static @Nullable Generation generation(@Nullable String text) {
    return text == null ? null : Generation.decode(text);
  }
}

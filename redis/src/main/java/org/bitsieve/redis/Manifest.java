package org.bitsieve.redis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a shared filter consists of at one moment. Its text is stored once, and replaced whole.
 *
 * @param lastId the id of the last generation that was begun
 * @param origin the id of the generation that began empty, or 0 if the current one was filled first
 * @param current the generation that answers
 * @param next a replacement, which takes adds too once it is {@code ready}
 * @param previous one that was replaced or given up, which takes adds until its pieces are gone
 */
record Manifest(
    int replicas,
    long lastId,
    long origin,
    @Nullable Generation current,
    @Nullable Generation next,
    boolean ready,
    @Nullable Generation previous) {
  static final Manifest NONE = new Manifest(0, 0, 0, null, null, false, null);

  private static final String FORMAT = "1";

  /** Returns the generations that an add must reach, oldest first. */
  List<Generation> writable() {
    return Stream.of(previous, current, ready ? next : null).filter(Objects::nonNull).toList();
  }

  boolean isEmpty() {
    return current == null && next == null && previous == null;
  }

  Manifest preparing(Generation replacement, int required) {
    return new Manifest(required, replacement.id(), origin, current, replacement, false, previous);
  }

  Manifest prepared() {
    return new Manifest(replicas, lastId, origin, current, next, true, previous);
  }

  Manifest switched(boolean filled) {
    return new Manifest(
        replicas,
        lastId,
        filled ? 0 : Objects.requireNonNull(next).id(),
        /* current= */ next,
        /* next= */ null,
        false,
        /* previous= */ current);
  }

  Manifest abandoned() {
    return new Manifest(replicas, lastId, origin, current, null, false, next);
  }

  Manifest retired() {
    return new Manifest(replicas, lastId, origin, null, null, false, current);
  }

  Manifest cleared() {
    return new Manifest(replicas, lastId, origin, current, next, ready, null);
  }

  String encode() {
    return isEmpty()
        ? ""
        : "format "
            + FORMAT
            + "\nreplicas "
            + replicas
            + "\nlast "
            + lastId
            + "\norigin "
            + origin
            + line("current", current)
            + line(ready ? "next" : "preparing", next)
            + line("previous", previous);
  }

  private static String line(String role, @Nullable Generation generation) {
    return generation == null ? "" : "\n" + role + " " + generation.encode();
  }

  static Manifest decode(String text) {
    if (text.isEmpty()) {
      return NONE;
    }
    Map<String, String> lines = new HashMap<>();
    text.lines().map(line -> line.split(" ", 2)).forEach(parts -> lines.put(parts[0], parts[1]));
    if (!FORMAT.equals(lines.get("format"))) {
      throw new IllegalArgumentException(
          "format " + lines.get("format") + " is unknown to this release");
    }
    boolean ready = lines.containsKey("next");
    return new Manifest(
        Integer.parseInt(lines.getOrDefault("replicas", "")),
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

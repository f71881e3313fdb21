package org.bitsieve.guard;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Identifies a source of keys and its normalizer, so that a shared filter can record them. */
final class Fingerprint {
  /*
   * A function has no identity that survives a release, so a normalizer is known by what it does to
   * these samples. They must never change: instances that disagree do not share a filter.
   */
  private static final List<String> SAMPLES =
      List.of(
          "",
          "0042",
          "-7.50",
          " Two  Words\t",
          "First.Last+Tag@Example.COM",
          "First.Last+Tag@gmail.com",
          "first.last@googlemail.com",
          "HTTPS://WWW.Example.COM:443/a/../B%20c/?q=1&utm_source=x#Top",
          "http://example.com/",
          "www.example.com.",
          "+1 (555) 010-0199",
          "@Name",
          "{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}",
          "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
          "\u039F\u0394\u039F\u03A3",
          "x\u200B\u2013\u2019\u3042\u30A2\uFB01\uFF21\uD83D\uDE00x",
          "Long".repeat(300));

  /** Latin, combining marks, Greek and Cyrillic end here. */
  private static final int ALPHABETS_END = 0x530;

  private Fingerprint() {}

  static String of(KeySource source, String keyVersion) {
    HashStream64 hash =
        Hashing.xxh3_64().hashStream().putString(source.description()).putString(keyVersion);
    Stream<String> letters = IntStream.range(0, ALPHABETS_END).mapToObj(c -> "a" + (char) c + "b");
    for (String sample : Stream.concat(SAMPLES.stream(), letters).toList()) {
      try {
        hash.putString(source.normalize(sample));
        source.forms(sample).forEach(hash::putByteArray);
      } catch (RuntimeException refused) {
        // A normalizer may accept only keys of its own shape; that is part of what it does.
        hash.putInt(-1);
      }
    }
    return Long.toHexString(hash.getAsLong());
  }
}

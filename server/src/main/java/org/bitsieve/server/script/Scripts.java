package org.bitsieve.server.script;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.bitsieve.server.cache.LruMap;
import org.bitsieve.server.resp.RespException;
import org.jspecify.annotations.Nullable;

/**
 * The scripts that clients have sent, of which it forgets those least used. For the writer alone.
 */
public final class Scripts {
  private static final int MAX_SOURCE_BYTES = 256 << 10;
  private static final long MAX_HELD_BYTES = 32 << 20;

  private final LruMap<String, Script> known = new LruMap<>(MAX_HELD_BYTES, Script::heldBytes);
  private final long runBytes;

  /** A run may allocate so many bytes. */
  public Scripts(long runBytes) {
    this.runBytes = runBytes;
  }

  public Allowance allowance() {
    return new Allowance(runBytes);
  }

  public @Nullable Script find(String sha) {
    return known.get(sha);
  }

  public Script load(byte[] source) {
    if (source.length > MAX_SOURCE_BYTES) {
      throw new RespException("ERR a script may have at most 256 KiB");
    }
    String sha = sha1(source);
    Script script = known.get(sha);
    if (script == null) {
      script = Script.compile(sha, source);
      known.put(sha, script);
    }
    return script;
  }

  public void clear() {
    known.removeIf((sha, script) -> true);
  }

  static String sha1(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-1", e);
    }
  }
}

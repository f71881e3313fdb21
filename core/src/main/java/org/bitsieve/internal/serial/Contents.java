package org.bitsieve.internal.serial;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.bitsieve.filter.Filter;
import org.jspecify.annotations.Nullable;

/** Compares filters by a digest of their files, which needs no copy of either. */
public final class Contents {
  private Contents() {}

  public static boolean equal(Filter one, @Nullable Object other) {
    return other instanceof Serializable
        && other instanceof Filter that
        && one.kind().equals(that.kind())
        && one.hasher().equals(that.hasher())
        && Arrays.equals(digest(one), digest(that));
  }

  public static int hash(Filter filter) {
    return Arrays.hashCode(digest(filter));
  }

  private static byte[] digest(Filter filter) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      filter.writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return digest.digest();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}

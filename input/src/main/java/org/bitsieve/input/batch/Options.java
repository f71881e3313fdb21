package org.bitsieve.input.batch;

import java.nio.charset.Charset;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/**
 * The options that all formats share. {@code InputFormat.Builder} describes them.
 *
 * @param terminator the byte that ends a line
 * @param second whether this is an input after the first, whose flags start with "other"
 * @param orList whether a source may be a plain list instead
 */
public record Options(
    Charset encoding,
    boolean raw,
    boolean requiresUtf8,
    byte terminator,
    @Nullable String comment,
    KeyHasher keyOptions,
    boolean keepsRowsWithoutKey,
    boolean skipsBadRows,
    boolean second,
    boolean orList) {
  /** Tells whether trimming, if there is any, leaves nothing of a key. */
  public boolean isEmpty(byte[] key, int offset, int length) {
    // White space starts with a control character, a space, or a byte that is not ASCII.
    return length == 0
        || (key[offset] <= ' '
            && keyOptions.trims()
            && keyOptions.normalize(key, offset, length).length == 0);
  }
}

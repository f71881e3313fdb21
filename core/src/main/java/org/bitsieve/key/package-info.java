/**
 * What a key is: {@link org.bitsieve.key.KeyHasher} turns keys into 64-bit hashes, {@link
 * org.bitsieve.key.Key} joins fields into one key, and {@link org.bitsieve.key.ByteSlices} carries
 * a batch.
 */
@NullMarked
package org.bitsieve.key;

import org.jspecify.annotations.NullMarked;

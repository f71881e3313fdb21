/**
 * Bloom filters of a fixed capacity: {@link org.bitsieve.bloom.BloomFilter} for speed, {@link
 * org.bitsieve.bloom.ClassicBloomFilter} for the least memory.
 */
@NullMarked
package org.bitsieve.bloom;

import org.jspecify.annotations.NullMarked;

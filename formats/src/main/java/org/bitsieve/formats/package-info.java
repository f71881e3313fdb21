/**
 * Other tools' filters, which cannot be rebuilt once their keys are gone: {@link
 * org.bitsieve.formats.GuavaFormat}, {@link org.bitsieve.formats.SparkFormat}, {@link
 * org.bitsieve.formats.RedisBloomFilter}, and Bitcoin's {@link org.bitsieve.formats.BlockFilter}
 * and {@link org.bitsieve.formats.Bip37Filter}. {@link org.bitsieve.formats.Migration} puts a new
 * filter beside an old one.
 */
@NullMarked
package org.bitsieve.formats;

import org.jspecify.annotations.NullMarked;

/**
 * Exact sets of 64-bit integers: {@link org.bitsieve.bitmap.DenseBitmap} for a well-filled range,
 * {@link org.bitsieve.bitmap.CompressedBitmap} for any others.
 */
@NullMarked
package org.bitsieve.bitmap;

import org.jspecify.annotations.NullMarked;

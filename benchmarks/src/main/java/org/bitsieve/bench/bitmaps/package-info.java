/** Bitmaps against BitSet and RoaringBitmap. */
@NullMarked
package org.bitsieve.bench.bitmaps;

import org.jspecify.annotations.NullMarked;

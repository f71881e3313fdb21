/** The binary fuse filter: the smallest, for a fixed list. */
@NullMarked
package org.bitsieve.fuse;

import org.jspecify.annotations.NullMarked;

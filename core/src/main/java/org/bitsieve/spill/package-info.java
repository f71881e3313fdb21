/** Internal: data partitioned on disk within a memory budget. */
@NullMarked
package org.bitsieve.spill;

import org.jspecify.annotations.NullMarked;

/** Jazzer's targets. Each lets through only what its reader's contract does not allow. */
@NullMarked
package org.bitsieve.fuzz;

import org.jspecify.annotations.NullMarked;

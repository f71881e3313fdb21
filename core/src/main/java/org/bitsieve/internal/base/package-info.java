/** Internal: hash mixing, shares of memory, locks and threads. */
@NullMarked
package org.bitsieve.internal.base;

import org.jspecify.annotations.NullMarked;

/** Internal: hash mixing, batch arithmetic, locks and threads. */
@NullMarked
package org.bitsieve.internal.base;

import org.jspecify.annotations.NullMarked;

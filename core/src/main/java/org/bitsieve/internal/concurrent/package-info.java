/** Internal: locks and threads. */
@NullMarked
package org.bitsieve.internal.concurrent;

import org.jspecify.annotations.NullMarked;

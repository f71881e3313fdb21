/** Internal: the limits on capacity and rate, and how a growing filter shares its rate. */
@NullMarked
package org.bitsieve.internal.sizing;

import org.jspecify.annotations.NullMarked;

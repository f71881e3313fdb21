/**
 * Exact answers about any keys, within a memory budget: {@link org.bitsieve.exact.ExactIndex} to
 * look them up, {@link org.bitsieve.exact.SetOperation} to dedupe, intersect and subtract.
 */
@NullMarked
package org.bitsieve.exact;

import org.jspecify.annotations.NullMarked;

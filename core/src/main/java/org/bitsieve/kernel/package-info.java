/**
 * Internal: the arithmetic of batches, in scalar and Vector API forms, and the mixing that every
 * structure shares.
 */
@NullMarked
package org.bitsieve.kernel;

import org.jspecify.annotations.NullMarked;

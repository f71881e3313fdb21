/**
 * Internal: layouts say where a key puts its bits, sizing says how many bits a rate needs, and the
 * bit table makes them a thread-safe filter.
 */
@NullMarked
package org.bitsieve.bloom.internal;

import org.jspecify.annotations.NullMarked;

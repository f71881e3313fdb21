/**
 * Internal: how an exact index stores its keys. {@link org.bitsieve.internal.segments.Segments} is
 * the whole set, and each segment is a sorted table with the marks of what has left it.
 */
@NullMarked
package org.bitsieve.internal.segments;

import org.jspecify.annotations.NullMarked;

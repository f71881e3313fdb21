/**
 * The interfaces that all kinds share. A filter's type shows what it can do: a {@link
 * org.bitsieve.filter.Filter} answers lookups, and a {@link org.bitsieve.filter.MutableFilter} also
 * takes new keys.
 */
@NullMarked
package org.bitsieve.filter;

import org.jspecify.annotations.NullMarked;

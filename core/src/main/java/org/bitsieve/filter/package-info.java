/**
 * The contracts that every kind shares. Abilities are types: a {@link org.bitsieve.filter.Filter}
 * answers, and a {@link org.bitsieve.filter.MutableFilter} also takes keys.
 */
@NullMarked
package org.bitsieve.filter;

import org.jspecify.annotations.NullMarked;

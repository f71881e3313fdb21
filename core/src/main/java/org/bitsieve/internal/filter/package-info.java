/**
 * Internal: the definition of a kind, and the base classes, batch loop and builders of hashed
 * filters.
 */
@NullMarked
package org.bitsieve.internal.filter;

import org.jspecify.annotations.NullMarked;

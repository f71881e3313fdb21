/** The speed of the filters' adds and lookups. */
@NullMarked
package org.bitsieve.bench.filters;

import org.jspecify.annotations.NullMarked;

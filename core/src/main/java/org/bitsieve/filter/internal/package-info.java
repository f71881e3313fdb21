/** Internal: what the kinds of filter share behind their contracts. */
@NullMarked
package org.bitsieve.filter.internal;

import org.jspecify.annotations.NullMarked;

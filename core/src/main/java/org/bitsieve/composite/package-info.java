/** Filters made of filters. */
@NullMarked
package org.bitsieve.composite;

import org.jspecify.annotations.NullMarked;

/** A spam pre-filter. */
@NullMarked
package org.bitsieve.example;

import org.jspecify.annotations.NullMarked;

/** Internal: the base classes, batch loop and builders of filters that know keys by hash. */
@NullMarked
package org.bitsieve.internal.hashed;

import org.jspecify.annotations.NullMarked;

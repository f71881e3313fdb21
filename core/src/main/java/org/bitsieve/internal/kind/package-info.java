/** Internal: what defines a kind of filter. */
@NullMarked
package org.bitsieve.internal.kind;

import org.jspecify.annotations.NullMarked;

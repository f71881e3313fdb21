/** Internal: Bloom layouts, their rate models, and the thread-safe tables. */
@NullMarked
package org.bitsieve.internal.bloom;

import org.jspecify.annotations.NullMarked;

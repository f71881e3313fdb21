/**
 * Where filters live: the {@link org.bitsieve.store.Workspace} that bounds their memory, and the
 * errors of stored ones.
 */
@NullMarked
package org.bitsieve.store;

import org.jspecify.annotations.NullMarked;

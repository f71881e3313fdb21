/**
 * The {@link org.bitsieve.store.Workspace} that limits a filter's memory, and the exceptions for
 * stored filters.
 */
@NullMarked
package org.bitsieve.store;

import org.jspecify.annotations.NullMarked;

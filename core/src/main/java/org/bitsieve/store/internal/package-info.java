/**
 * Internal: words on the heap or in a mapped file, the file container, and safe replacement of
 * files.
 */
@NullMarked
package org.bitsieve.store.internal;

import org.jspecify.annotations.NullMarked;

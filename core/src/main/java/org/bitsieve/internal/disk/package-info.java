/**
 * Internal: atomic saves, scratch files, mappings, and data partitioned on disk within a budget.
 */
@NullMarked
package org.bitsieve.internal.disk;

import org.jspecify.annotations.NullMarked;

/** Reads a column's keys through JDBC, and knows which of them the database finds equal. */
@NullMarked
package org.bitsieve.internal.scan;

import org.jspecify.annotations.NullMarked;

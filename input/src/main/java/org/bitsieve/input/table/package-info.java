/** CSV and other delimited text. Not API. */
@NullMarked
package org.bitsieve.input.table;

import org.jspecify.annotations.NullMarked;

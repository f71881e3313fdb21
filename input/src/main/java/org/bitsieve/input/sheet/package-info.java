/** Excel workbooks, read as tables and written from their rows. */
@NullMarked
package org.bitsieve.input.sheet;

import org.jspecify.annotations.NullMarked;

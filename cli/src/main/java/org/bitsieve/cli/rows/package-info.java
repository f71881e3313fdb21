/** Where the rows that a command selects go, and those that it drops. */
@NullMarked
package org.bitsieve.cli.rows;

import org.jspecify.annotations.NullMarked;

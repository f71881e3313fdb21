/** The flags that several commands share. */
@NullMarked
package org.bitsieve.cli.options;

import org.jspecify.annotations.NullMarked;

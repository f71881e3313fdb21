/** The command line. Each command parses its flags, calls the library and prints. */
@NullMarked
package org.bitsieve.cli;

import org.jspecify.annotations.NullMarked;

/** Formats made of lines: the blocks they share, plain lists and JSON Lines. Not API. */
@NullMarked
package org.bitsieve.input.lines;

import org.jspecify.annotations.NullMarked;

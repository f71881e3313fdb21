/** The commands. {@link org.bitsieve.server.command.Commands} lists them. */
@NullMarked
package org.bitsieve.server.command;

import org.jspecify.annotations.NullMarked;

/** The commands, and what they can reach. */
@NullMarked
package org.bitsieve.server.command;

import org.jspecify.annotations.NullMarked;

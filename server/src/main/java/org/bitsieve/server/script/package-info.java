/** Lua scripts, on LuaJ: what they can reach, their limits, and Redis's conversions. */
@NullMarked
package org.bitsieve.server.script;

import org.jspecify.annotations.NullMarked;

/** Internal: the slots of cuckoo tables, and the one that growing filters expand. */
@NullMarked
package org.bitsieve.cuckoo.internal;

import org.jspecify.annotations.NullMarked;

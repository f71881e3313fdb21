/** Lets a cache guard follow MySQL or MariaDB. It has no API; being on the class path is enough. */
@NullMarked
package org.bitsieve.mysql;

import org.jspecify.annotations.NullMarked;

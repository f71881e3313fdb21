/** A service on MariaDB, with MyBatis and a Redis cache. */
@NullMarked
package org.bitsieve.shop;

import org.jspecify.annotations.NullMarked;

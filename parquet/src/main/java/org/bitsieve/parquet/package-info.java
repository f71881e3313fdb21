/** Lets {@code bitsieve-input} read Parquet files. It has no API: it only needs to be present. */
@NullMarked
package org.bitsieve.parquet;

import org.jspecify.annotations.NullMarked;

/** Reads keys from users' files: lists, tables, JSON Lines, workbooks and Parquet. */
@NullMarked
package org.bitsieve.input;

import org.jspecify.annotations.NullMarked;

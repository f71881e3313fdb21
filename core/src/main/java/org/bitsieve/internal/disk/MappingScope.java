package org.bitsieve.internal.disk;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import org.jspecify.annotations.Nullable;

/**
 * Mappings that end when the scope is closed. From Java 22 on they end at once, and a thread that
 * still reads one gets an {@link IllegalStateException}. Before that, closing asks for a garbage
 * collection, which ends those that nothing refers to.
 */
public final class MappingScope implements MappedFiles.Mapper, AutoCloseable {
  // java.lang.foreign is reached by reflection, as this code is compiled for Java 17.
  private static final boolean HAS_ARENAS = Runtime.version().feature() >= 22;

  private @Nullable AutoCloseable arena;
  private boolean used;

  @Override
  public ByteBuffer map(FileChannel file, MapMode mode, long from, long bytes) throws IOException {
    used = true;
    if (!HAS_ARENAS) {
      return file.map(mode, from, bytes);
    }
    try {
      Class<?> arenaType = Class.forName("java.lang.foreign.Arena");
      if (arena == null) {
        arena = (AutoCloseable) arenaType.getMethod("ofShared").invoke(null);
      }
      Method map =
          FileChannel.class.getMethod("map", MapMode.class, long.class, long.class, arenaType);
      Object segment = map.invoke(file, mode, from, bytes, arena);
      return (ByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  @Override
  public void close() {
    if (arena != null) {
      try {
        arena.close();
      } catch (Exception e) {
        throw new IllegalStateException("a file could not be unmapped", e);
      }
    } else if (used) {
      System.gc();
    }
    arena = null;
    used = false;
  }
}

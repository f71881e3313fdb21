package org.bitsieve.spi;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Container;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** A verified file of kind {@code bloom}, mapped. */
public record BloomFile(BloomShape shape, KeyHasher hasher, WordArray words) {
  public static BloomFile open(Path path) throws IOException {
    Container file = Container.map(path, Workspace.defaults()).verify();
    if (!file.type().equals(Shape.BLOCKED)) {
      throw new IllegalArgumentException(
          path
              + " is of kind "
              + file.type()
              + ", and only bloom can be shared; build it again as kind bloom, with a capacity (--keys)");
    }
    return file.decode(
        root ->
            new BloomFile(
                new BloomShape(Shape.of(root, Shape.BLOCKED)),
                file.hasher(),
                new WordArray(root.words())));
  }
}

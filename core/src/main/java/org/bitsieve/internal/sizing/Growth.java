package org.bitsieve.internal.sizing;

import java.util.Arrays;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Words;

/** How a growing filter adds layers, and shares its rate and its memory among them. */
public final class Growth {
  /*
   * Most filters never grow, so the first layer gets most of the rate and stays small. Later shares
   * shrink slowly, since every halving costs each key 1.5 bits. They sum to 95%, and the rest pays
   * for the hash's floor as keys arrive.
   */
  private static final double FIRST_SHARE = 0.7;
  private static final double LATER_SHARES = 0.25;
  private static final double TIGHTENING = 0.88;

  /** The most that a layer may be, as a multiple of the one before. */
  public static final int MAX = 1 << 15;

  public static final int DEFAULT = 2;

  /** One table of a growing filter. */
  public interface Layer {
    long capacity();

    Words words();
  }

  /** Makes a layer with this rate, or throws IllegalArgumentException if it would be too large. */
  public interface LayerFactory<L> {
    L create(double rate, Workspace workspace);
  }

  private Growth() {}

  public static int orDefault(int growth) {
    return growth == 0 ? DEFAULT : growth;
  }

  public static long capacity(Layer[] layers) {
    return Arrays.stream(layers).mapToLong(Layer::capacity).sum();
  }

  /**
   * Returns the layers and one more, {@code growth} times the last.
   *
   * @throws FilterFullException if the growth is 0, or no further layer can keep the rate
   */
  public static <L extends Layer> L[] addLayer(
      L[] layers, int growth, double fpp, Workspace workspace, LayerFactory<L> factory) {
    long first = layers[0].capacity();
    double keys = capacity(layers) + (double) layers[layers.length - 1].capacity() * growth;
    if (growth == 0) {
      throw new FilterFullException(
          capacity(layers), "give it more, or create the cuckoo filter with growth");
    } else if (!allows(first, fpp, layers.length + 1, keys)) {
      throw cannotGrow(layers);
    }
    long used = Arrays.stream(layers).mapToLong(layer -> layer.words().heapBytes()).sum();
    L[] grown = Arrays.copyOf(layers, layers.length + 1);
    try {
      grown[layers.length] =
          factory.create(rate(first, fpp, layers.length), workspace.without(used));
    } catch (IllegalArgumentException tooLarge) {
      throw cannotGrow(layers);
    }
    return grown;
  }

  private static FilterFullException cannotGrow(Layer[] layers) {
    return new FilterFullException(capacity(layers), "it cannot grow further at this rate");
  }

  public static void check(int growth) {
    if (growth < 1 || growth > MAX) {
      throw new IllegalArgumentException("the growth must be from 1 to " + MAX + ", not " + growth);
    }
  }

  /** Returns the rate of a layer, counted from 0. */
  public static double rate(long firstCapacity, double fpp, int layer) {
    double share =
        layer == 0
            ? FIRST_SHARE
            : LATER_SHARES * (1 - TIGHTENING) * StrictMath.pow(TIGHTENING, layer - 1);
    return share * Rates.budget(firstCapacity, fpp);
  }

  /** Tells whether this many layers, holding this many keys, still keep the rate. */
  private static boolean allows(long firstCapacity, double fpp, int layers, double keys) {
    double sum = Rates.floor(keys);
    if (sum >= fpp) {
      return false;
    }
    for (int layer = 0; layer < layers; layer++) {
      sum += rate(firstCapacity, fpp, layer);
    }
    return sum <= fpp && rate(firstCapacity, fpp, layers - 1) > Rates.floor(1);
  }
}

package wekapet.fast.smo;

import java.util.Arrays;
import weka.classifiers.functions.supportVector.CachedKernel;
import weka.classifiers.functions.supportVector.Kernel;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.classifiers.functions.supportVector.RBFKernel;
import wekapet.fast.rows.Unsuitable;

/** Repeats the formula of RBFKernel or PolyKernel, from the products of two rows. */
final class KernelFunction {
  final int cacheSize;
  /** Whether two training rows give the same bits in either order. */
  final boolean isSymmetric;

  private final boolean isRadial;
  private final double gamma;
  private final double constant;
  private final double exponent;
  /** For rows of zeros and ones, the radial kernel's value at each squared distance. */
  private final double[] byDistance;

  KernelFunction(Kernel kernel, SparseRows rows) {
    cacheSize = ((CachedKernel) kernel).getCacheSize();
    isRadial = kernel instanceof RBFKernel;
    isSymmetric = !isRadial || rows.areBits();
    gamma = isRadial ? ((RBFKernel) kernel).getGamma() : 0;
    constant = !isRadial && ((PolyKernel) kernel).getUseLowerOrder() ? 1 : 0;
    exponent = isRadial ? 1 : ((PolyKernel) kernel).getExponent();
    byDistance = new double[isRadial && rows.areBits() ? rows.width + 1 : 0];
    Arrays.setAll(byDistance, distance -> Math.exp(-gamma * distance));
  }

  static boolean suits(Kernel kernel) {
    return kernel.getClass() == RBFKernel.class || kernel.getClass() == PolyKernel.class;
  }

  static boolean isLinear(Kernel kernel) {
    return kernel instanceof PolyKernel
        && ((PolyKernel) kernel).getExponent() == 1
        && !((PolyKernel) kernel).getUseLowerOrder();
  }

  double of(double firstSquare, double product, double secondSquare) {
    if (!isRadial) {
      return exponent == 1 ? product + constant : Math.pow(product + constant, exponent);
    }
    double distance = firstSquare - 2 * product + secondSquare;
    if (byDistance.length > 0) {
      int whole = (int) distance;
      if (whole == distance && whole >= 0 && whole < byDistance.length) {
        return byDistance[whole];
      }
    }
    return Math.exp(-gamma * distance);
  }

  /** What to add to the bits of a radial kernel's value to get its value for the reverse order. */
  int reversal(double value, double firstSquare, double product, double secondSquare) {
    double reversed = -gamma * (secondSquare - 2 * product + firstSquare);
    if (reversed == -gamma * (firstSquare - 2 * product + secondSquare)) {
      return 0;
    }
    long step = Double.doubleToRawLongBits(Math.exp(reversed)) - Double.doubleToRawLongBits(value);
    if (step != (int) step) {
      throw new Unsuitable();
    }
    return (int) step;
  }
}

package wekapet.serial;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.nio.charset.StandardCharsets;
import weka.classifiers.trees.m5.M5Base;
import weka.classifiers.trees.m5.SplitEvaluate;
import weka.core.Instances;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;

/**
 * Mends the fault of M5P and M5Rules, and finds it in models that were fitted elsewhere.
 *
 * <p>For a node's regression, RuleNode asks the Remove filter for the tested columns and then the
 * target. Since Weka 3.8.3, a Remove that keeps every column leaves them in their old order, so each
 * coefficient after the target lands one column too far on. The mend is to load Weka's own RuleNode
 * with Reorder in the place of Remove. That reaches M5 at any depth, and the fitted objects are
 * still ones that any Weka can open.
 */
public final class M5 {
  public static final String NODE = "weka.classifiers.trees.m5.RuleNode";
  // Weka sets m_devFraction and never reads it. Under this name it marks the nodes that the mended
  // class fitted: in a node from any other file, Java leaves it zero.
  private static final String MARK = "m_mendedByWekapet";

  private static boolean isBundledMended;

  /** A fitted model has its coefficients on the wrong columns. */
  static final class Fault extends IOException {
    private static final long serialVersionUID = 1;
  }

  /** The user's own Java calls had loaded Weka's RuleNode before it could be mended. */
  static final class Unmended extends Exception {
    private static final long serialVersionUID = 1;
  }

  private M5() {}

  /** Java loads a class once, so this must come before anything touches M5. */
  public static void mendBundled() throws IOException {
    byte[] node = mendedNode(SplitEvaluate.class.getClassLoader());
    try {
      // These two methods came with Java 9.
      Object inPackage =
          MethodHandles.class
              .getMethod("privateLookupIn", Class.class, Lookup.class)
              .invoke(null, SplitEvaluate.class, MethodHandles.lookup());
      Lookup.class.getMethod("defineClass", byte[].class).invoke(inPackage, node);
      isBundledMended = true;
    } catch (ReflectiveOperationException alreadyLoaded) {
      isBundledMended = false;
    }
  }

  /** The class file of that Weka's RuleNode, with three of its names changed. */
  public static byte[] mendedNode(ClassLoader weka) throws IOException {
    ByteArrayOutputStream original = new ByteArrayOutputStream();
    try (InputStream source = weka.getResourceAsStream(NODE.replace('.', '/') + ".class")) {
      byte[] buffer = new byte[1 << 14];
      for (int count; (count = source.read(buffer)) > 0; ) {
        original.write(buffer, 0, count);
      }
    }
    String filters = "weka/filters/unsupervised/attribute/";
    return new String(original.toByteArray(), StandardCharsets.ISO_8859_1)
        .replace(constant(filters + "Remove"), constant(filters + "Reorder"))
        // Reorder keeps the columns that it is given, so this call goes to a harmless setter.
        .replace(constant("setInvertSelection"), constant("setDoNotCheckCapabilities"))
        .replace(constant("m_devFraction"), constant(MARK))
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  /** A short name as a class file holds it: a tag, two bytes of length, and the letters. */
  private static String constant(String name) {
    return "\1\0" + (char) name.length() + name;
  }

  /** Where the mend came too late, M5 may be fitted only on a table whose target is last. */
  public static void checkFit(Object fitted, Instances table) throws IOException, Unmended {
    if (isBundledMended || ObjectGraph.find(fitted, M5Base.class).isEmpty()) {
      return;
    }
    if (table.classIndex() != table.numAttributes() - 1 || hasFault(fitted)) {
      throw new Unmended();
    }
  }

  public static void refuseFault(Object model) throws IOException {
    if (hasFault(model)) {
      throw new Fault();
    }
  }

  static boolean isM5(Object object) {
    return Reflection.isA(object, "weka.classifiers.trees.m5.M5Base");
  }

  /**
   * The fault strikes each node that regresses on every column, and gives the column just after the
   * target the target's own coefficient, which is zero. So one such node with another value there
   * shows that a sound Weka fitted the model.
   */
  static boolean hasFault(Object model) throws IOException {
    boolean isStruck = false;
    for (Object node : ObjectGraph.parts(model)) {
      if (!node.getClass().getName().equals(NODE) || !mayHaveFault(node)) {
        continue;
      }
      int[] used = (int[]) Reflection.get(node, "m_indices");
      int next = (int) Reflection.get(node, "m_classIndex") + 1;
      Object line = Reflection.get(node, "m_nodeModel");
      double[] coefficients = (double[]) Reflection.get(line, "m_coefficients");
      if (coefficients != null && used.length == coefficients.length && next < used.length) {
        if (coefficients[next] != 0) {
          return false;
        }
        isStruck = true;
      }
    }
    return isStruck;
  }

  /** A named jar's RuleNode lacks the mark only if that Weka is older than the fault. */
  private static boolean mayHaveFault(Object node) {
    Object mark = Reflection.get(node, MARK);
    boolean isBundled = node.getClass().getClassLoader() == SplitEvaluate.class.getClassLoader();
    return mark == null ? isBundled : (double) mark == 0;
  }
}

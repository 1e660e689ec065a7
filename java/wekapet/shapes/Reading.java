package wekapet.shapes;

import java.util.List;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.core.Instances;
import wekapet.reflect.Reflection;

/** What the readers share. Fields are found only when read, so a renamed one harms nothing else. */
public final class Reading {
  static final String NO_COLUMNS = "it had no columns to learn from";

  private Reading() {}

  /** What a reader gives for a model that has no shape. */
  public static Object[] none(String reason) {
    return new Object[] {"none", reason};
  }

  @SuppressWarnings("unchecked")
  static <T> T field(Object owner, String name) throws ReflectiveOperationException {
    try {
      return (T) Reflection.field(owner.getClass(), name).get(owner);
    } catch (IllegalStateException renamed) {
      throw new NoSuchFieldException(owner.getClass().getName() + " has no field " + name);
    }
  }

  static int attribute(ClassifierSplitModel test) {
    return test instanceof C45Split ? ((C45Split) test).attIndex() : ((BinC45Split) test).attIndex();
  }

  static double splitPoint(ClassifierSplitModel test) {
    return test instanceof C45Split ? ((C45Split) test).splitPoint() : ((BinC45Split) test).splitPoint();
  }

  /** Python numbers the columns without the class. */
  static int column(int attribute, Instances header) {
    return attribute > header.classIndex() ? attribute - 1 : attribute;
  }

  /** The rows end to end, which is how a matrix crosses to Python. */
  static double[] flat(List<double[]> rows) {
    double[] flat = new double[rows.stream().mapToInt(row -> row.length).sum()];
    int end = 0;
    for (double[] row : rows) {
      System.arraycopy(row, 0, flat, end, row.length);
      end += row.length;
    }
    return flat;
  }
}

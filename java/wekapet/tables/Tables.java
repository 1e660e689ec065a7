package wekapet.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Moves tables between flat arrays and Weka's Instances. */
public final class Tables {
  private static final String OWN_RELATION = "wekapet";
  private static final String OWN_DATES = "yyyy-MM-dd'T'HH:mm:ss";

  private Tables() {}

  /** An empty table. Each column is [name, kind, values, [weight]]. */
  public static Instances create(Object[] columns, int classIndex, int capacity) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (Object column : columns) {
      attributes.add(attribute((Object[]) column));
    }
    Instances table = new Instances(OWN_RELATION, attributes, capacity);
    table.setClassIndex(classIndex);
    return table;
  }

  public static void append(Instances table, double[] cells, double[] weights) {
    int width = table.numAttributes();
    for (int row = 0; row < weights.length; row++) {
      double[] values = Arrays.copyOfRange(cells, row * width, (row + 1) * width);
      table.add(new DenseInstance(weights[row], values));
    }
  }

  /** Rows in SciPy's CSR form. */
  public static void appendSparse(
      Instances table, int[] starts, int[] columns, double[] values, double[] weights) {
    for (int row = 0; row < weights.length; row++) {
      table.add(
          new SparseInstance(
              weights[row],
              Arrays.copyOfRange(values, starts[row], starts[row + 1]),
              Arrays.copyOfRange(columns, starts[row], starts[row + 1]),
              table.numAttributes()));
    }
  }

  /** The arrays that {@link #appendSparse} takes. */
  public static Object[] readSparse(Instances table) {
    int[] starts = new int[table.numInstances() + 1];
    double[] weights = new double[table.numInstances()];
    for (int row = 0; row < weights.length; row++) {
      starts[row + 1] = Math.addExact(starts[row], table.instance(row).numValues());
      weights[row] = table.instance(row).weight();
    }
    int[] columns = new int[starts[weights.length]];
    double[] values = new double[columns.length];
    for (int row = 0; row < weights.length; row++) {
      Instance instance = table.instance(row);
      for (int at = 0; at < instance.numValues(); at++) {
        columns[starts[row] + at] = instance.index(at);
        values[starts[row] + at] = instance.valueSparse(at);
      }
    }
    return new Object[] {starts, columns, values, weights};
  }

  /**
   * The columns as {@link #create} takes them and each with its date format, the class index, the
   * size and whether sparse.
   */
  public static Object[] describe(Instances table) {
    Object[] columns = new Object[table.numAttributes()];
    for (int i = 0; i < columns.length; i++) {
      Attribute attribute = table.attribute(i);
      String[] values = new String[attribute.numValues()];
      Arrays.setAll(values, at -> text(attribute, at));
      double[] weight = {attribute.weight()};
      // The dates of a table that was made here were never read in the zone that it names.
      boolean isOwn =
          table.relationName().startsWith(OWN_RELATION)
              && OWN_DATES.equals(attribute.getDateFormat());
      Object[] format =
          attribute.isDate() && !isOwn ? Headers.describeDates(attribute) : new Object[0];
      String kind = Headers.KINDS[attribute.type()];
      columns[i] = new Object[] {attribute.name(), kind, values, weight, format};
    }
    boolean isSparse = table.stream().anyMatch(SparseInstance.class::isInstance);
    return new Object[] {columns, table.classIndex(), table.numInstances(), isSparse};
  }

  /** The cells and weights of the rows from {@code first} up to {@code end}. */
  public static Object[] read(Instances table, int first, int end) {
    int width = table.numAttributes();
    double[] cells = new double[(end - first) * width];
    double[] weights = new double[end - first];
    for (int row = 0; row < weights.length; row++) {
      Instance instance = table.instance(first + row);
      System.arraycopy(instance.toDoubleArray(), 0, cells, row * width, width);
      weights[row] = instance.weight();
    }
    return new Object[] {cells, weights};
  }

  public static Instances subset(Instances table, int[] rows) {
    Instances subset = new Instances(table, rows.length);
    for (int row : rows) {
      subset.add(table.instance(row));
    }
    return subset;
  }

  private static Attribute attribute(Object[] column) {
    String name = (String) column[0];
    List<String> values = new ArrayList<>();
    for (Object value : (Object[]) column[2]) {
      values.add((String) value);
    }
    Attribute attribute;
    switch ((String) column[1]) {
      case "nominal":
        attribute = new Attribute(name, values);
        break;
      case "date":
        attribute = new Attribute(name, OWN_DATES);
        break;
      case "text":
        attribute = new Attribute(name, (List<String>) null);
        values.forEach(attribute::addStringValue);
        break;
      default:
        attribute = new Attribute(name);
    }
    attribute.setWeight(((double[]) column[3])[0]);
    return attribute;
  }

  /** A relational value comes across as its rows, a line each. */
  private static String text(Attribute attribute, int at) {
    if (!attribute.isRelationValued()) {
      return attribute.value(at);
    }
    return attribute.relation(at).stream().map(Object::toString).collect(Collectors.joining("\n"));
  }
}

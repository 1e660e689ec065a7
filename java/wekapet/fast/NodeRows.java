package wekapet.fast;

import java.util.IdentityHashMap;
import java.util.Map;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** The rows at one node of a tree as plain arrays, numbered as they arrived. */
final class NodeRows {
  final int width;
  final int classes;
  final double[][] values;
  final int[] labels;
  final double[] weights;
  /** The number of values of each nominal column; 0 for a numeric one. */
  final int[] cardinality;

  private final boolean[] numeric;
  private final int[][] ascending;
  private final Map<Instance, Integer> numbers = new IdentityHashMap<>();

  NodeRows(Instances data) {
    int size = data.numInstances();
    width = data.numAttributes() - 1;
    classes = data.numClasses();
    values = new double[size][];
    labels = new int[size];
    weights = new double[size];
    for (int row = 0; row < size; row++) {
      Instance instance = data.instance(row);
      values[row] = instance.toDoubleArray();
      labels[row] = (int) instance.classValue();
      weights[row] = instance.weight();
      numbers.put(instance, row);
    }
    cardinality = new int[width];
    numeric = new boolean[width];
    ascending = new int[width][];
    for (int column = 0; column < width; column++) {
      cardinality[column] = data.attribute(column).numValues();
      numeric[column] = data.attribute(column).isNumeric();
    }
  }

  boolean isNumeric(int column) {
    return numeric[column];
  }

  /** The row numbers in the order that Weka's sorting has left the data in. */
  int[] currentOrder(Instances data) {
    int[] order = new int[data.numInstances()];
    for (int i = 0; i < order.length; i++) {
      order[i] = numbers.get(data.instance(i));
    }
    return order;
  }

  /** The row numbers by rising value, with missing values last. */
  int[] ascending(int column) {
    if (ascending[column] == null) {
      double[] keys = new double[values.length];
      for (int row = 0; row < keys.length; row++) {
        keys[row] = values[row][column];
      }
      ascending[column] = Utils.sort(keys);
    }
    return ascending[column];
  }
}

package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Normalize;
import weka.filters.unsupervised.attribute.RemoveUseless;

/**
 * How a linear scheme's filters turn the user's columns into the numbers that it weighs.
 *
 * <p>The filters treat each column by itself. So a few rows that hold every nominal value between
 * them, and one row of missing values, show all that they do.
 */
final class Encoding {
  private final Instances header;
  /** Row r is the filters' output for value r of every nominal column. The last is for missing. */
  private final List<Instance> outputs = new ArrayList<>();
  /** The outputs of attribute a are those from first[a] up to first[a + 1]. */
  private final int[] first;
  private final double[] centres;
  private final double[] scales;

  /** A filter that is null is not used. */
  Encoding(Instances header, Filter... filters) throws Exception {
    this.header = header;
    int mostValues = 0;
    for (int at = 0; at < header.numAttributes(); at++) {
      if (at != header.classIndex()) {
        mostValues = Math.max(mostValues, header.attribute(at).numValues());
      }
    }
    for (int value = 0; value <= mostValues; value++) {
      outputs.add(filtered(value < mostValues ? value : -1, filters));
    }
    Instances kept = header;
    for (Filter filter : filters) {
      kept = filter instanceof RemoveUseless ? filter.getOutputFormat() : kept;
    }
    first = new int[header.numAttributes() + 1];
    for (int at = 0; at < header.numAttributes(); at++) {
      boolean isKept = kept == header || kept.attribute(header.attribute(at).name()) != null;
      first[at + 1] = first[at] + (isKept ? width(header.attribute(at)) : 0);
    }
    if (size() != outputs.get(0).numAttributes()) {
      throw new ReflectiveOperationException("its filters code nominal columns in a new way");
    }
    centres = new double[size()];
    scales = new double[size()];
    Arrays.fill(scales, 1);
  }

  /** The number of attributes that the filters give, with the class. */
  int size() {
    return first[header.numAttributes()];
  }

  int classIndex() {
    return first[header.classIndex()];
  }

  /** Takes in the Normalize or Standardize filter that SMO applies last. */
  void scaleBy(Filter filter) throws Exception {
    boolean isRange = filter instanceof Normalize;
    double[] low = field(filter, isRange ? "m_MinArray" : "m_Means");
    double[] spread = field(filter, isRange ? "m_MaxArray" : "m_StdDevs");
    for (int at = 0; at < size(); at++) {
      double scale = isRange ? spread[at] - low[at] : spread[at];
      centres[at] = Double.isNaN(low[at]) ? 0 : low[at];
      // Normalize makes a constant column zero, and Standardize only shifts it.
      scales[at] = scale > 0 ? scale : isRange ? Double.POSITIVE_INFINITY : 1;
    }
  }

  /**
   * Turns weights on the filters' outputs, a row for each score, into terms of the user's columns.
   * Gives LinearModel's row for each column, and then the weights: a row for a
   * numeric column, and for a nominal one a row for each value and one for a missing value.
   */
  Object[] terms(List<double[]> scores) {
    List<double[]> columns = new ArrayList<>();
    List<double[]> weights = new ArrayList<>();
    Instance missing = outputs.get(outputs.size() - 1);
    for (int at = 0; at < header.numAttributes(); at++) {
      int from = first[at];
      int to = first[at + 1];
      if (at == header.classIndex()) {
        continue;
      }
      if (header.attribute(at).isNominal()) {
        int values = header.attribute(at).numValues();
        columns.add(new double[] {1, values, commonest(values, from, to), 1});
        for (int value = 0; value <= values; value++) {
          Instance row = value < values ? outputs.get(value) : missing;
          weights.add(scores.stream().mapToDouble(own -> sum(own, row, from, to)).toArray());
        }
      } else if (from == to || Double.isInfinite(scales[from])) {
        columns.add(new double[] {0, 0, 0, 1});
        weights.add(new double[scores.size()]);
      } else {
        columns.add(new double[] {0, missing.value(from), centres[from], scales[from]});
        weights.add(scores.stream().mapToDouble(own -> own[from]).toArray());
      }
    }
    return new Object[] {Reading.flat(columns), Reading.flat(weights)};
  }

  /** Finds the value that most training rows have, from what is filled in for a missing one. */
  private int commonest(int values, int from, int to) {
    Instance missing = outputs.get(outputs.size() - 1);
    double[] shares = new double[values];
    for (int value = 0; value < values; value++) {
      int steps = 0;
      for (int at = from; at < to; at++) {
        steps += outputs.get(value).value(at);
        shares[value] -= Math.abs(outputs.get(value).value(at) - missing.value(at));
      }
      if (header.classAttribute().isNumeric()) {
        // Each step upwards is filled in with the share of the rows that take it.
        double reaching = steps == 0 ? 1 : missing.value(from + steps - 1);
        shares[value] = reaching - (from + steps < to ? missing.value(from + steps) : 0);
      }
    }
    return Utils.maxIndex(shares);
  }

  private double sum(double[] weights, Instance row, int from, int to) {
    double sum = 0;
    for (int at = from; at < to; at++) {
      sum += weights[at] * ((row.value(at) - centres[at]) / scales[at]);
    }
    return sum;
  }

  private int width(Attribute attribute) {
    if (!attribute.isNominal() || attribute.index() == header.classIndex()) {
      return 1;
    }
    if (header.classAttribute().isNumeric()) {
      // For a numeric target Weka orders the values by their mean, and marks each step upwards.
      return attribute.numValues() - 1;
    }
    return attribute.numValues() <= 2 ? 1 : attribute.numValues();
  }

  /** The output for a row whose nominal columns have this value, or are missing if it is -1. */
  private Instance filtered(int value, Filter[] filters) throws Exception {
    double[] cells = new double[header.numAttributes()];
    for (int at = 0; at < cells.length; at++) {
      boolean hasValue = value >= 0 && value < header.attribute(at).numValues();
      cells[at] = hasValue && at != header.classIndex() ? value : Double.NaN;
    }
    Instance row = new DenseInstance(1, cells);
    row.setDataset(header);
    for (Filter filter : filters) {
      if (filter != null) {
        filter.input(row);
        filter.batchFinished();
        row = filter.output();
      }
    }
    return new SparseInstance(row);
  }
}

package wekapet;

import java.util.ArrayList;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Quinlan's ID3, which gives the trees of the Id3 that Weka had until 3.6.
 *
 * <p>It has a name of its own so that it does not hide the Id3 of a Weka package. The nodes are
 * held as parallel arrays, in breadth-first order.
 */
public class ID3 extends AbstractClassifier {
  private static final long serialVersionUID = 1;
  private static final int LEAF = -1;

  private Instances header;
  private int[] tested;
  private int[] firstChild;
  private double[][] counts;

  /** Its message names a column that is numeric, or that has a missing value. */
  static final class UnpreparedColumn extends Exception {
    private static final long serialVersionUID = 1;

    UnpreparedColumn(Attribute column, String fault) {
      super(
          "ID3 takes only nominal columns without missing values, and '"
              + column.name()
              + "' "
              + fault
              + ".");
    }
  }

  public String globalInfo() {
    return "Quinlan's ID3: an unpruned tree, split by information gain. It takes only nominal"
        + " columns without missing values, and no row weights. It leaves a row unclassified"
        + " if no training row reached its leaf.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.disableAll();
    capabilities.enable(Capability.NOMINAL_ATTRIBUTES);
    capabilities.enable(Capability.NOMINAL_CLASS);
    capabilities.enable(Capability.MISSING_CLASS_VALUES);
    capabilities.setMinimumNumberInstances(0);
    return capabilities;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    for (Instance row : data) {
      requirePrepared(row);
    }
    getCapabilities().testWithFail(data);
    header = new Instances(data, 0);
    List<List<Instance>> nodes = new ArrayList<>();
    nodes.add(new ArrayList<>(data));
    nodes.get(0).removeIf(Instance::classIsMissing);
    List<Integer> attributes = new ArrayList<>();
    List<Integer> firstChildren = new ArrayList<>();
    List<double[]> classCounts = new ArrayList<>();
    for (int node = 0; node < nodes.size(); node++) {
      // The children take over the rows, so the node lets go of them.
      List<Instance> rows = nodes.set(node, null);
      double[] own = new double[header.numClasses()];
      rows.forEach(row -> own[(int) row.classValue()]++);
      int best = rows.isEmpty() ? LEAF : bestAttribute(rows, own);
      attributes.add(best);
      firstChildren.add(nodes.size());
      classCounts.add(own);
      if (best != LEAF) {
        int first = nodes.size();
        for (int value = 0; value < header.attribute(best).numValues(); value++) {
          nodes.add(new ArrayList<>());
        }
        rows.forEach(row -> nodes.get(first + (int) row.value(best)).add(row));
      }
    }
    tested = attributes.stream().mapToInt(Integer::intValue).toArray();
    firstChild = firstChildren.stream().mapToInt(Integer::intValue).toArray();
    counts = classCounts.toArray(new double[0][]);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    requirePrepared(row);
    int node = 0;
    while (tested[node] != LEAF) {
      node = firstChild[node] + (int) row.value(tested[node]);
    }
    double[] answer = counts[node].clone();
    if (Utils.sum(answer) > 0) {
      Utils.normalize(answer);
    }
    return answer;
  }

  @Override
  public String toString() {
    if (header == null) {
      return "ID3: No model built yet.";
    }
    StringBuilder text = new StringBuilder("ID3\n\n");
    write(0, "", text);
    return text.toString();
  }

  private void write(int node, String indent, StringBuilder text) {
    if (tested[node] == LEAF) {
      boolean isEmpty = Utils.sum(counts[node]) == 0;
      text.append(": ");
      text.append(isEmpty ? "null" : header.classAttribute().value(Utils.maxIndex(counts[node])));
      return;
    }
    Attribute column = header.attribute(tested[node]);
    for (int value = 0; value < column.numValues(); value++) {
      text.append('\n').append(indent).append(column.name()).append(" = ");
      text.append(column.value(value));
      write(firstChild[node] + value, indent + "|  ", text);
    }
  }

  private static void requirePrepared(Instance row) throws UnpreparedColumn {
    for (int at = 0; at < row.numAttributes(); at++) {
      if (at != row.classIndex() && !row.attribute(at).isNominal()) {
        throw new UnpreparedColumn(row.attribute(at), "is not nominal");
      }
      if (at != row.classIndex() && row.isMissing(at)) {
        throw new UnpreparedColumn(row.attribute(at), "has a missing value");
      }
    }
  }

  private int bestAttribute(List<Instance> rows, double[] classCounts) {
    double[] gains = new double[header.numAttributes()];
    for (int at = 0; at < gains.length; at++) {
      if (at == header.classIndex()) {
        continue;
      }
      double[][] branches = new double[header.attribute(at).numValues()][classCounts.length];
      for (Instance row : rows) {
        branches[(int) row.value(at)][(int) row.classValue()]++;
      }
      gains[at] = entropy(classCounts);
      for (double[] branch : branches) {
        gains[at] -= Utils.sum(branch) / rows.size() * entropy(branch);
      }
    }
    int best = Utils.maxIndex(gains);
    return Utils.eq(gains[best], 0) ? LEAF : best;
  }

  /** Rounding decides between columns of equal gain, so the operations are in Weka's order. */
  private static double entropy(double[] classCounts) {
    double total = Utils.sum(classCounts);
    double sum = 0;
    for (double count : classCounts) {
      sum -= count > 0 ? count * Utils.log2(count) : 0;
    }
    return total > 0 ? sum / total + Utils.log2(total) : 0;
  }
}

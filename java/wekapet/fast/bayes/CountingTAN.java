package wekapet.fast.bayes;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.bayes.net.ParentSet;
import weka.classifiers.bayes.net.search.SearchAlgorithm;
import weka.classifiers.bayes.net.search.local.TAN;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Statistics;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;

/** TAN's search, repeating LocalScoreSearchAlgorithm's Bayes score on integer columns. */
public final class CountingTAN extends TAN {
  private static final long serialVersionUID = 1;

  private transient BayesNet network;
  private transient int[][] columns;
  private transient int[] zeros;
  private transient int[] cardinality;
  /** ln Γ(i / 2): with the prior of one half, every argument is a whole number of halves. */
  private transient double[] lnGammaOfHalves;

  // Weka completes a short class name from every class that it can construct.
  private CountingTAN() {}

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!train.fitsDensely()) {
      return null;
    }
    BayesNet network = (BayesNet) stock;
    SearchAlgorithm search = network.getSearchAlgorithm();
    if (network.getUseADTree()
        || search.getClass() != TAN.class
        || !Arrays.equals(search.getOptions(), new TAN().getOptions())) {
      return null;
    }
    network.setSearchAlgorithm(new CountingTAN());
    try {
      network.buildClassifier(train.instances());
    } finally {
      network.setSearchAlgorithm(search);
    }
    return network;
  }

  @Override
  public void buildStructure(BayesNet bayesNet, Instances data) throws Exception {
    network = bayesNet;
    columns = new int[data.numAttributes()][data.numInstances()];
    zeros = new int[data.numInstances()];
    cardinality = new int[columns.length];
    Arrays.setAll(cardinality, column -> data.attribute(column).numValues());
    for (int row = 0; row < data.numInstances(); row++) {
      Instance instance = data.instance(row);
      for (int column = 0; column < columns.length; column++) {
        columns[column][row] = (int) instance.value(column);
      }
    }
    int widest = Arrays.stream(cardinality).max().getAsInt();
    if (Arrays.stream(cardinality).min().getAsInt() == 0) {
      throw new Unsuitable();
    }
    lnGammaOfHalves = new double[2 * data.numInstances() + widest + 1];
    Arrays.fill(lnGammaOfHalves, Double.NaN);
    super.buildStructure(bayesNet, data);
  }

  @Override
  public double calcNodeScore(int node) {
    Gateway.stopIfAbandoned();
    ParentSet parents = network.getParentSet(node);
    int values = cardinality[node];
    int[] own = columns[node];
    // TAN gives a node two parents at most. A missing one counts as a column of zeros.
    int[] first = parents.getNrOfParents() > 0 ? columns[parents.getParent(0)] : zeros;
    int[] second = parents.getNrOfParents() > 1 ? columns[parents.getParent(1)] : zeros;
    int secondValues = parents.getNrOfParents() > 1 ? cardinality[parents.getParent(1)] : 1;
    int[] counts = new int[Math.multiplyExact(parents.getCardinalityOfParents(), values)];
    for (int row = 0; row < own.length; row++) {
      counts[(first[row] * secondValues + second[row]) * values + own[row]]++;
    }
    double score = 0;
    for (int start = 0; start < counts.length; start += values) {
      int halves = 0;
      for (int cell = start; cell < start + values; cell++) {
        score += lnGamma(2 * counts[cell] + 1);
        halves += 2 * counts[cell] + 1;
      }
      score -= lnGamma(halves);
      score -= values * lnGamma(1);
      score += lnGamma(values);
    }
    return score;
  }

  private double lnGamma(int halves) {
    if (Double.isNaN(lnGammaOfHalves[halves])) {
      lnGammaOfHalves[halves] = Statistics.lnGamma(halves / 2.0);
    }
    return lnGammaOfHalves[halves];
  }
}

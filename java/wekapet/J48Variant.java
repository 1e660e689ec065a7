package wekapet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NoSplit;
import weka.classifiers.trees.j48.Stats;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Statistics;
import weka.core.Utils;

/**
 * J48 that splits and prunes as other programs often do.
 *
 * <p>{@code -criterion} is ratio (J48's), unguarded (the ratio, whatever the gain), gain or gini.
 * {@code -last} takes the last column at a tie. {@code -anySize} drops J48's least size for the
 * sides of a numeric split. Three more follow C4.5 release 8: {@code -single} rounds midpoints and
 * gains to 32 bits, {@code -interpolated} prunes with an interpolated z, and {@code -labelled} gives
 * each empty leaf a class.
 */
public final class J48Variant extends J48 {
  private static final long serialVersionUID = 1;

  private static final List<String> SWITCHES =
      Arrays.asList("last", "anySize", "single", "interpolated", "labelled");
  // The confidences for which C4.5 lists a z, and those z.
  private static final double[] LEVELS = {0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1};
  private static final double[] DEVIATES = {4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0};

  private String criterion = "ratio";
  private final ArrayList<String> switches = new ArrayList<>();

  @Override
  public void setOptions(String[] options) throws Exception {
    String given = Utils.getOption("criterion", options);
    criterion = given.isEmpty() ? "ratio" : given;
    switches.clear();
    for (String name : SWITCHES) {
      if (Utils.getFlag(name, options)) {
        switches.add(name);
      }
    }
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(Arrays.asList("-criterion", criterion));
    switches.forEach(name -> options.add("-" + name));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    Selection selection = new Selection(data);
    Node root = new Node(selection);
    root.buildClassifier(data);
    selection.cleanup();
    if (switches.contains("labelled")) {
      root.labelEmptyLeaves(data.numClasses());
    }
    m_root = root;
  }

  /** Other criteria are scikit-learn's, which holds the data in 32 bits but reckons in 64. */
  private boolean reckonsInFloats() {
    return switches.contains("single") && criterion.equals("ratio");
  }

  private boolean beats(double score, double most) {
    return reckonsInFloats() ? score > most && Utils.gr(score, 0) : Utils.gr(score, most);
  }

  private final class Node extends C45PruneableClassifierTree {
    private static final long serialVersionUID = 1;

    // Raising a subtree changes the parent's counts later on, and not this.
    private int parentsFirstMajority;

    Node(ModelSelection selection) throws Exception {
      super(
          selection,
          !getUnpruned(),
          getConfidenceFactor(),
          getSubtreeRaising(),
          true,
          getCollapseTree());
    }

    @Override
    protected ClassifierTree getNewTree(Instances data) throws Exception {
      Node child = new Node(m_toSelectModel);
      child.buildTree(data, m_subtreeRaising);
      child.parentsFirstMajority = m_localModel.distribution().maxClass();
      return child;
    }

    /** A tree reaches Python as counts, so the class is a count too small to fill the leaf. */
    void labelEmptyLeaves(int classes) {
      if (m_isEmpty) {
        double[] counts = new double[classes];
        counts[parentsFirstMajority] = Utils.SMALL / 1000;
        m_localModel.distribution().add(0, counts);
      }
      for (int branch = 0; !m_isLeaf && branch < m_sons.length; branch++) {
        ((Node) m_sons[branch]).labelEmptyLeaves(classes);
      }
    }

    @Override
    protected double getEstimatedErrorsForDistribution(Distribution counts) {
      if (!switches.contains("interpolated") || Utils.eq(counts.total(), 0)) {
        return super.getEstimatedErrorsForDistribution(counts);
      }
      return mostErrors(counts.total(), counts.numIncorrect());
    }

    /** The upper confidence limit of the errors. With no error, it is exact and needs no z. */
    private double mostErrors(double rows, double errors) {
      if (errors < 1) {
        double withNone = Stats.addErrs(rows, 0, m_CF);
        return withNone + errors * (mostErrors(rows, 1) - withNone);
      }
      if (errors + 0.5 >= rows) {
        return errors + 0.67 * (rows - errors);
      }
      int above = 1;
      while (LEVELS[above] < m_CF) {
        above++;
      }
      double part = (m_CF - LEVELS[above - 1]) / (LEVELS[above] - LEVELS[above - 1]);
      double z = DEVIATES[above - 1] + part * (DEVIATES[above] - DEVIATES[above - 1]);
      return errors + Stats.addErrs(rows, errors, (float) Statistics.normalProbability(-z));
    }
  }

  private final class Selection extends C45ModelSelection {
    private static final long serialVersionUID = 1;

    Selection(Instances all) {
      super(getMinNumObj(), all, getUseMDLcorrection(), getDoNotMakeSplitPointActualValue());
    }

    @Override
    public ClassifierSplitModel selectModel(Instances data) {
      try {
        C45Split best = choose(data);
        if (best == null) {
          return new NoSplit(new Distribution(data));
        }
        best.distribution().addInstWithUnknown(data, best.attIndex());
        if (!m_doNotMakeSplitPointActualValue) {
          best.setSplitPoint(m_allData);
        }
        return best;
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }

    private C45Split choose(Instances data) throws Exception {
      Distribution all = new Distribution(data);
      if (Utils.sm(all.total(), 2 * m_minNoObj)
          || Utils.eq(all.total(), all.perClass(all.maxClass()))) {
        return null;
      }
      List<C45Split> splits = new ArrayList<>();
      for (Attribute column : Collections.list(data.enumerateAttributes())) {
        C45Split split =
            column.isNominal()
                ? new C45Split(column.index(), m_minNoObj, all.total(), m_useMDLcorrection)
                : new Threshold(column.index(), all.total());
        split.buildClassifier(data);
        splits.add(split);
      }
      boolean allAreWide = splits.stream().allMatch(this::isWide);
      splits.removeIf(split -> !split.checkModel());
      double leastGain = Double.NEGATIVE_INFINITY;
      if (criterion.equals("ratio")) {
        leastGain =
            splits.stream()
                    .filter(split -> allAreWide || !isWide(split))
                    .mapToDouble(C45Split::infoGain)
                    .average()
                    .orElse(Double.POSITIVE_INFINITY)
                - 1e-3;
      }
      if (switches.contains("last")) {
        Collections.reverse(splits);
      }
      C45Split best = null;
      double most = 0;
      for (C45Split split : splits) {
        double score = score(split, all.total());
        if (split.infoGain() >= leastGain && beats(score, most)) {
          best = split;
          most = score;
        }
      }
      return best;
    }

    /** J48 leaves columns with very many values out of the average gain. */
    private boolean isWide(C45Split split) {
      Attribute column = m_allData.attribute(split.attIndex());
      return column.isNominal() && !Utils.sm(column.numValues(), 0.3 * m_allData.numInstances());
    }

    private double score(C45Split split, double weight) {
      if (criterion.equals("gini")) {
        return giniGain(split.distribution()) / weight;
      }
      if (reckonsInFloats()) {
        boolean isNumeric = split instanceof Threshold;
        float gain = FloatGains.gain(split.distribution(), weight, isNumeric);
        gain -= isNumeric && m_useMDLcorrection ? (float) (split.codingCost() / weight) : 0;
        return gain / FloatGains.splitInformation(split.distribution(), weight);
      }
      return criterion.equals("gain") ? split.infoGain() : split.gainRatio();
    }
  }

  /** A numeric split. Weka's own search for the threshold is private, and has no options. */
  private final class Threshold extends C45Split {
    private static final long serialVersionUID = 1;

    Threshold(int column, double weight) {
      super(column, getMinNumObj(), weight, getUseMDLcorrection());
    }

    @Override
    public void buildClassifier(Instances rows) throws Exception {
      rows.sort(m_attIndex);
      double[] values = rows.attributeToDoubleArray(m_attIndex);
      int known = (int) Arrays.stream(values).filter(value -> !Double.isNaN(value)).count();
      Distribution sides = sides(rows, 0, known);
      double wekasLeast = Math.min(25, 0.1 * sides.total() / rows.numClasses());
      double least = Math.max(m_minNoObj, switches.contains("anySize") ? 0 : wekasLeast);
      double entropy = infoGainCrit.oldEnt(sides);
      double most = 0;
      int below = 0;
      for (int next = 1; next < known; next++) {
        sides.shiftRange(1, 0, rows, next - 1, next);
        if (values[next - 1] + 1e-5 < values[next]
            && Utils.grOrEq(Math.min(sides.perBag(0), sides.perBag(1)), least)) {
          m_index++;
          double gain = infoGainCrit.splitCritValue(sides, m_sumOfWeights, entropy);
          double score = criterion.equals("gini") ? giniGain(sides) / m_sumOfWeights : gain;
          score = reckonsInFloats() ? FloatGains.gain(sides, m_sumOfWeights, true) : score;
          if (beats(score, most)) {
            most = score;
            m_infoGain = gain;
            below = next;
          }
        }
      }
      m_infoGain -= m_useMDLcorrection && below > 0 ? codingCost() / m_sumOfWeights : 0;
      if (Utils.gr(m_infoGain, 0)) {
        m_numSubsets = m_complexityIndex = 2;
        m_distribution = sides(rows, below, known);
        m_gainRatio = gainRatioCrit.splitCritValue(m_distribution, m_sumOfWeights, m_infoGain);
        double middle = (values[below - 1] + values[below]) / 2;
        boolean isRounded = switches.contains("single") && !getDoNotMakeSplitPointActualValue();
        middle = isRounded ? (float) middle : middle;
        m_splitPoint = middle < values[below] ? middle : values[below - 1];
      }
    }

    private Distribution sides(Instances rows, int below, int known) throws Exception {
      Distribution sides = new Distribution(2, rows.numClasses());
      sides.addRange(0, rows, 0, below);
      sides.addRange(1, rows, below, known);
      return sides;
    }
  }

  /** The fall in impurity, times the weight of the rows whose value is known. */
  private static double giniGain(Distribution counts) {
    double gain = 0;
    for (int label = 0; label < counts.numClasses(); label++) {
      gain -= Math.pow(counts.perClass(label), 2) / counts.total();
      for (int branch = 0; branch < counts.numBags(); branch++) {
        if (counts.perBag(branch) > 0) {
          gain += Math.pow(counts.perClassPerBag(branch, label), 2) / counts.perBag(branch);
        }
      }
    }
    return gain;
  }
}
